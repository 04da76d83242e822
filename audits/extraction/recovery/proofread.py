"""Settle unsure characters by the rest of the document: 排气筒 and not 排气简, 吸入 and not 吸人."""

import re
from collections import Counter
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from unicodedata import normalize

from .align import Mark
from .language import LETTER

SURE = 0.98
RARE_ACCENTS = 0.002  # of letters
CUT_OFF = re.compile(r"([A-Za-z]{2,}) ([b-df-hj-np-tv-xz])(?=[ ,]|$)")  # a vowel or y may be a word
WORD_WORTH = 12  # how many times likelier a character is if it makes a word with a neighbour
SEEN_WORTH = 6  # and for each time, up to three, that the pair was read with confidence elsewhere


def proofread(lines: list[list[Mark]]) -> None:
    _settle_hanzi(lines)
    _rejoin_last_letters(lines)
    _drop_false_accents([mark for marks in lines for mark in marks if LETTER.match(mark.text)])


def _rejoin_last_letters(lines: list[list[Mark]]) -> None:
    """The recogniser may see a space early: "an d". The word must stand whole elsewhere."""
    spelt = [[part for mark in marks for part in [None] * mark.spaced + [mark]] for marks in lines]
    texts = ["".join(mark.text[0] if mark else " " for mark in line) for line in spelt]
    words = set(re.findall("[a-z]+", " ".join(texts).lower()))
    for line, text in zip(spelt, texts, strict=True):
        for cut in CUT_OFF.finditer(text):
            if (cut[1] + cut[2]).lower() in words and (mark := line[cut.start(2)]):
                mark.spaced = False


def _drop_false_accents(letters: list[Mark]) -> None:
    """In a long text with next to no accents, such as English, an unsure one is a speck."""
    accented = [mark for mark in letters if not mark.text.isascii() and mark.text.isalpha()]
    if len(accented) < RARE_ACCENTS * len(letters):
        for mark in accented:
            if mark.confidence < SURE:
                mark.text = normalize("NFD", mark.text)[0]


def _settle_hanzi(lines: list[list[Mark]]) -> None:
    unsure = [(marks, index) for marks in lines for index, mark in enumerate(marks) if mark.rivals]
    if not unsure:
        return
    words = _two_character_words()
    seen = Counter(
        first.text + second.text
        for marks in lines
        for first, second in pairwise(marks)
        if min(first.confidence, second.confidence) > SURE
    )

    def support(pair: str) -> float:
        return 1 + WORD_WORTH * (pair in words) + SEEN_WORTH * min(seen[pair], 3)

    for marks, index in unsure:
        mark = marks[index]
        before, after = (marks[i].text if 0 <= i < len(marks) else "" for i in (index - 1, index + 1))
        odds = {
            char: one * support(before + char) * support(char + after)
            for char, one in ((mark.text, mark.confidence), *mark.rivals)
        }
        best = max(odds, key=odds.__getitem__)
        # Odds that went to no rival stay as doubt.
        listed = mark.confidence + sum(one for _, one in mark.rivals)
        mark.text, mark.confidence = best, min(1, listed) * odds[best] / sum(odds.values())


def _two_character_words() -> set[str]:
    """From jieba's word list, without the time that jieba takes to load. Words seen under ten times are noise."""
    spec = find_spec("jieba")
    assert spec and spec.origin
    listing = Path(spec.origin).with_name("dict.txt").read_text(encoding="utf-8")
    return set(re.findall(r"\n(..) \d\d", listing))
