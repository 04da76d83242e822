"""What the ink adds to the recogniser's reading of a line: size, superscripts, spaces and Roman numerals."""

import re
from dataclasses import replace
from itertools import pairwise
from statistics import median

import numpy as np

from audits.text.characters import CHINESE

from .align import OcrCharacter
from .segment import LineCrop

TALL = re.compile("[0-9A-PR-Zbdhkl]")
SHORT = re.compile("[acemnorsuvwxz]")
ROMAN = re.compile(r"(?<![0-9A-Za-z.])(?:[IⅠⅡⅢΙl|【】]{1,4}|1)(?=[类级型])|I*[ⅡⅢ]I*")
DASHES = "-−—–一⁻"
DASH_RUN = re.compile("[-−—–]+|一")
WIDE_PUNCTUATION = "，。、；：）》”（《“"
SPECKS = ".,、，。:：'‘’`°·"
RAISED = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺", "0123456789+", strict=True))
LOWERED = dict(zip("₀₁₂₃₄₅₆₇₈₉", "0123456789", strict=True))


def count_stems(characters: list[OcrCharacter], ink: np.ndarray, crop: LineCrop) -> None:
    """Ⅰ, Ⅱ and Ⅲ, which name classes of limits, are read as any run of upright strokes. The ink says how many."""
    for numeral in reversed(list(ROMAN.finditer("".join(character.text[0] for character in characters)))):
        run = characters[numeral.start() : numeral.end()]
        middle = int((run[0].top + run[0].bottom) / 2 - crop.top)
        row = ink[middle, int(run[0].left - crop.left) : int(run[-1].right - crop.left)]
        stems = int(np.count_nonzero(np.diff(row, prepend=0) == 1))
        thickness = row.sum() / (run[0].bottom - run[0].top)
        if stems == 1 and thickness > 0.25 and numeral[0] != "1":  # the strokes ran together in the copying
            stems, run[0].confidence = 2 if thickness < 0.42 else 3, 0.5
        named = [count for count in (3, 2) if "ⅠⅡⅢ"[count - 1] in numeral[0]]
        stems = named[0] if named else stems  # the strokes of a numeral that was known were read a second time
        fewest = 2 if numeral[0] == "1" else 1  # a 1 with one stem is a 1
        if fewest <= stems <= 3 and numeral[0] != "I" * stems:
            characters[numeral.start() : numeral.end()] = [replace(run[0], text="ⅠⅡⅢ"[stems - 1], right=run[-1].right)]


def measure(characters: list[OcrCharacter], em: float) -> tuple[float, float]:
    """Type size and baseline, from the characters whose height is known."""
    for kind, height, depth in ((CHINESE, 0.92, 0.1), (TALL, 0.69, 0.0), (SHORT, 0.48, 0.0)):
        if known := [
            character for character in characters if kind.match(character.text) and character.text not in "一二"
        ]:
            size = float(np.percentile([character.bottom - character.top for character in known], 70)) / height
            tall = [character for character in known if character.bottom - character.top > 0.8 * height * size]
            return size, median(character.bottom for character in tall) - depth * size
    return em, (characters[0].top + characters[0].bottom) / 2 + 0.35 * em


def find_scripts(characters: list[OcrCharacter], size: float, baseline: float) -> None:
    """Set the shift of small characters that stand clear above or below the line, after one that stands on it."""
    for character in characters:
        _unshift_text(character)
    line = baseline
    for before, character, after in zip(characters, characters[1:], [*characters[2:], None], strict=False):
        if not before.shift and before.text not in DASHES:
            line = before.bottom if TALL.match(before.text) else baseline
        if not character.shift and _may_be_script(before, character, size):
            character.shift = _shift_of(before, character, after, lift=(line - character.bottom) / size)
    for character, power in pairwise(characters):
        if character.text in DASHES and power.shift == 1 and character.bottom <= power.bottom + size / 10:
            character.text, character.shift = "-", 1


def _unshift_text(character: OcrCharacter) -> None:
    """Turn a ² that was read as such into a 2 with a shift."""
    if character.text in RAISED:
        character.text, character.shift = RAISED[character.text], character.shift or 1
    elif character.text in LOWERED:
        character.text, character.shift = LOWERED[character.text], character.shift or -1


def _may_be_script(before: OcrCharacter, character: OcrCharacter, size: float) -> bool:
    is_small = 0.2 < (character.bottom - character.top) / size < 0.62
    return is_small and character.text.isascii() and before.text != "." and character.left - before.right <= 0.5 * size


def _shift_of(before: OcrCharacter, character: OcrCharacter, after: OcrCharacter | None, lift: float) -> int:
    """`lift` is the height of its foot above the line, in ems."""
    if character.text.isdigit() or character.text == "+":
        if lift > (0.17 if before.shift > 0 else 0.24):
            return 1
        may_have_subscript = before.text.isascii() and (before.text.isalpha() or before.shift < 0)
        return -1 if lift < -0.06 and may_have_subscript else 0
    is_in_word = before.text.islower() or (after is not None and after.text.islower())
    refers_to_note = character.text.islower() and not is_in_word and lift > 0.3
    return 1 if refers_to_note else 0


def settle_spaces(characters: list[OcrCharacter], size: float) -> None:
    """The recogniser drops spaces beside hanzi and adds them inside loosely set numbers. Correct them by the gaps."""
    for first, before, character in zip([None, *characters], characters, characters[1:], strict=False):
        gap = (character.left - before.right) / size
        near_line_start = before.left < characters[0].left + 3 * size
        is_point = before.text in ".．" or (before.text in "·•" and near_line_start)
        if is_point and _may_end_number(first) and character.text.isdigit() and gap < 0.75:
            before.text, before.spaced, character.spaced = ".", False, False
        else:
            character.spaced = _is_spaced(before, character, gap)
    characters[0].spaced = False


def _may_end_number(character: OcrCharacter | None) -> bool:
    """A digit, or the letter of an annex."""
    return (
        character is not None and character.text.isascii() and character.text.isalnum() and not character.text.islower()
    )


def _is_spaced(before: OcrCharacter, character: OcrCharacter, gap: float) -> bool:
    if character.shift:
        return False
    if before.text in WIDE_PUNCTUATION or character.text in WIDE_PUNCTUATION:
        return character.spaced and before.text.isascii()
    if CHINESE.match(before.text) and CHINESE.match(character.text):
        return gap > 0.6
    may_be_in_word = before.text.isascii() and before.text.isalpha() and character.text.isascii()
    return character.spaced or gap > (1 if may_be_in_word else 0.5)


def drop_specks(characters: list[OcrCharacter], size: float) -> None:
    """Dirt reads as punctuation where none can stand: opening a line, or between hanzi that leave it no room."""
    while (
        len(characters) > 1 and characters[0].text in SPECKS and characters[0].right - characters[0].left < 0.14 * size
    ):
        del characters[0]
    for before, character, after in list(zip(characters, characters[1:], characters[2:], strict=False)):
        cramped = after.left - before.right < 0.35 * size
        if character.text in ".'`·" and cramped and CHINESE.match(before.text) and CHINESE.match(after.text):
            characters.remove(character)


def _dash_of(length: float) -> str:
    if length > 1.4:
        return "——"
    return "—" if length > 0.55 else "-"


def merge_dashes(characters: list[OcrCharacter], size: float) -> None:
    """One dash may be read as several of any kind, or as 一. Its length says what it is."""
    for run in reversed(list(DASH_RUN.finditer("".join(character.text[0] for character in characters)))):
        first, last = characters[run.start()], characters[run.end() - 1]
        length = (last.right - first.left) / size
        between_digits = (
            run.start() and characters[run.start() - 1].text.isdigit() and run.string[run.end() :][:1].isdigit()
        )
        if len(run[0]) > 1 or length > 1.4 or (run[0] == "一" and between_digits):
            dash = _dash_of(length)
            characters[run.start() : run.end()] = [replace(first, text=dash, right=last.right, confidence=1, rivals=())]
        elif run[0] != "一" and CHINESE.match(run.string, run.end()):
            first.rivals = (("一", max(0.1, 1 - first.confidence)),) if length > 0.65 else ()
