"""Slips that the recogniser makes only on worn print, given here as it makes them."""

import numpy as np

from audits.extraction.page import PdfPage, TextSpan
from audits.extraction.pipeline import structure
from audits.extraction.recovery.align import OcrCharacter
from audits.extraction.recovery.proofread import proofread
from audits.extraction.recovery.scripts import read_scripts
from audits.extraction.recovery.segment import LineCrop


def marks_of(text):
    return [
        OcrCharacter(char, 20 * at, 0, 20 * at + 18, 30, 1, text[at - 1 : at] == " ")
        for at, char in enumerate(text)
        if char != " "
    ]


def test_a_last_letter_rejoins_a_word_that_stands_whole_elsewhere():
    lines = [marks_of("pipes an d tanks of type b and valves")]
    proofread(lines)
    assert (
        "".join(" " * character.spaced + character.text for character in lines[0])
        == "pipes and tanks of type b and valves"
    )


def test_the_dash_before_a_year_is_no_exponent():
    pixels = np.full((30, 80), 255, np.uint8)
    pixels[4:26, 0:16] = pixels[2:18, 22:34] = pixels[14:16, 34:56] = pixels[4:26, 62:78] = 0
    characters = marks_of("51—2")
    assert read_scripts(characters, LineCrop(pixels, 0, 0), 30, 26, lambda crop: marks_of("5122")) is characters


def test_dirt_beside_the_text_is_no_part_of_it():
    def span(text, x0, x1, y, size=10, confidence=1):
        return TextSpan(text, x0, x1, y, size, "OCR", confidence=confidence)

    spans = [span("1 Scope", 70, 110, 200), span("It covers every site.", 70, 400, 215)]
    spans += [span("ra", 250, 255, 200, 3, 0.4), span("G:", 410, 420, 215, 10, 0.5), span("一一", 200, 220, 230)]
    spans += [span("2 Duties", 70, 110, 250), span("Sites shall plan.", 70, 200, 265)]
    clause, _ = structure([PdfPage(1, 595, 842, spans)], [(595, 842)]).clauses
    assert (clause.title, clause.body) == ("Scope", "It covers every site.")
