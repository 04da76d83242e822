import random
import subprocess
import sys

import pymupdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audits.extraction import ProblemKind, extract

from .pdfs import CHINESE, ENGLISH, LEFT, TOP, clauses_of, garbled, in_bitmap_font, saved, typeset, write

LAST_LINE = TOP + 9 * 22


def only_latin(claim):
    return lambda char: claim(char) if "!" <= char <= "~" else char


@pytest.mark.parametrize(
    ("clauses", "claim"),
    [
        pytest.param(
            CHINESE, only_latin(lambda char: bytes([0xD4, 0x80 + ord(char)]).decode("gbk")), id="digits as hanzi"
        ),
        pytest.param(ENGLISH, only_latin(lambda char: chr(0x7280 + ord(char))), id="letters as rare hanzi"),
        pytest.param(ENGLISH, only_latin(lambda char: chr(ord(char) + 0xFEE0)), id="full-width"),
        pytest.param(ENGLISH, only_latin(lambda char: chr(33 + (ord(char) + 32) % 94)), id="shifted letters"),
        pytest.param(CHINESE, lambda char: "\ue010" if char == "." else char, id="private dot"),
        pytest.param(CHINESE, lambda char: char if char.isascii() else "\ufffd", id="no hanzi mapped"),
        pytest.param(CHINESE, lambda char: char if char.isascii() else chr(33 + ord(char) % 90), id="hanzi as ASCII"),
    ],
)
def test_a_garbled_font_is_deciphered(read, clauses, claim):
    document = garbled(typeset(clauses), claim)
    assert document[0].get_text() != typeset(clauses)[0].get_text()
    extraction = read(document)
    assert clauses_of(extraction) == clauses
    assert not extraction.problems


@settings(max_examples=4)
@given(seed=st.integers())
def test_any_substitution_of_everyday_hanzi_is_undone(tmp_path_factory, seed):
    everyday = [bytes([row, cell]).decode("gb2312") for row in range(0xB0, 0xD7) for cell in range(0xA1, 0xFF)]
    cipher = dict(zip(everyday, random.Random(seed).sample(everyday, len(everyday)), strict=True))
    document = garbled(typeset(CHINESE), lambda char: cipher.get(char, char))
    assert clauses_of(extract(saved(document, tmp_path_factory.mktemp("cipher")))) == CHINESE


@pytest.mark.parametrize(
    ("clauses", "cell"),
    [(CHINESE, 1), (ENGLISH, 1), (ENGLISH, 0.48), (CHINESE, 8)],
    ids=["hanzi", "letters in overlapping cells", "half the nominal size", "far over the nominal size"],
)
def test_a_bitmap_font_without_a_map(read, clauses, cell):
    assert clauses_of(read(in_bitmap_font(typeset(clauses), cell))) == clauses


def test_a_dash_drawn_as_a_rule(read):
    document = typeset(CHINESE)
    x = write(document[0], LEFT + 22, LAST_LINE, "采样见GB 1234")
    document[0].draw_line((x + 0.5, LAST_LINE - 4), (x + 10.5, LAST_LINE - 4), width=0.5)
    write(document[0], x + 11, LAST_LINE, "2008。")
    extraction = read(garbled(document, lambda char: "\ue010" if char == "." else char))
    assert extraction.clauses[-1].body.endswith("GB 1234—2008。")


def test_a_garbled_page_that_is_shown_turned(read):
    document = garbled(typeset(CHINESE), lambda char: "\ufffd")
    document[0].set_rotation(90)
    assert clauses_of(read(document)) == CHINESE


def test_what_cannot_be_read_is_marked_and_reported(read):
    document = garbled(typeset(CHINESE), lambda char: "\ue123" if char == "专" else char)
    for xref in range(1, document.xref_length()):  # a font that is not embedded has no shapes to read
        if document.xref_get_key(xref, "FontFile2")[0] == "xref":
            document.xref_set_key(xref, "FontFile2", "null")
    extraction = read(document)
    assert [clause.number for clause in extraction.clauses if clause.doubtful] == ["3"]
    assert "\ufffd" in extraction.clauses[-1].body
    assert [problem.kind for problem in extraction.problems] == [ProblemKind.UNREADABLE_TEXT]


def test_rare_hanzi_that_even_look_wrong_are_marked(read):
    document = typeset(CHINESE)
    document[0].insert_text((LEFT + 22, LAST_LINE), "犪犱狏犪狀犮犲犱犲犿犲狉犵", fontname="china-s")
    extraction = read(document)
    assert extraction.clauses[-1].doubtful
    assert [problem.kind for problem in extraction.problems] == [ProblemKind.UNREADABLE_TEXT]


def loads_ocr(path):
    script = (
        "import sys, audits.extraction as e; print(e.extract(sys.argv[1]).clauses[-1].body, 'numpy' in sys.modules)"
    )
    output = subprocess.run([sys.executable, "-Xutf8", "-c", script, path], capture_output=True, check=True).stdout
    body, _, loaded = output.decode().strip().rpartition(" ")
    return body, loaded == "True"


def test_a_sound_pdf_with_figures_and_symbols_loads_no_ocr(tmp_path):
    document = typeset(CHINESE)
    page = document[0]
    drawing = pymupdf.open().new_page(width=400, height=250)
    for step in range(4):
        drawing.draw_circle((60 + 90 * step, 50 + 50 * step), 40)
        write(drawing, 45 + 90 * step, 55 + 50 * step, "水池")
    page.insert_image((90, 400, 490, 650), pixmap=drawing.get_pixmap(dpi=150))
    page.draw_circle((LEFT + 10, TOP + 18), 2, fill=0)
    assert not loads_ocr(saved(document, tmp_path))[1]
    assert loads_ocr(saved(typeset(CHINESE, numbers=False), tmp_path))[1]


def test_private_codes_of_the_symbol_font(tmp_path):
    document = typeset(CHINESE)
    writer = pymupdf.TextWriter(document[0].rect)
    writer.append((LEFT + 22, LAST_LINE), "ρ≤α", pymupdf.Font("symb"))
    writer.write_text(document[0])
    document = garbled(document, lambda char: {"ρ": "\uf072", "≤": "\uf0a3", "α": "\uf061"}.get(char, char))
    body, loaded = loads_ocr(saved(document, tmp_path))
    assert body.endswith("ρ≤α")
    assert not loaded


def test_a_garbled_font_of_equal_widths_keeps_its_words_whole(read):
    document = pymupdf.open()
    page = document.new_page()
    writer = pymupdf.TextWriter(page.rect)
    text = "Daily visits will limit the risk of spilling liquid in pits"
    for line, words in enumerate(["1 Scope", text, "2 Limits", text]):
        writer.append((LEFT, TOP + 22 * line), words, pymupdf.Font("cour"), 11)
    writer.write_text(page)
    extraction = read(garbled(document, only_latin(lambda char: chr(0xE000 + ord(char)))))
    assert clauses_of(extraction) == [("1", "Scope", text), ("2", "Limits", text)]
