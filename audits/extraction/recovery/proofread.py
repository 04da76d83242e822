"""Settle unsure characters by the rest of the document: 排气筒 and not 排气简, 吸入 and not 吸人."""

import re
from collections import Counter
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from unicodedata import normalize

from .align import OcrCharacter
from .language import LETTER

SURE = 0.98
RARE_ACCENTS = 0.002  # of letters
CUT_OFF = re.compile(r"([A-Za-z]{2,}) ([b-df-hj-np-tv-xz])(?=[ ,]|$)")  # a vowel or y may be a word
WORD_WORTH = 12  # how many times likelier a character is if it makes a word with a neighbour
SEEN_WORTH = 6  # and for each time, up to three, that the pair was read with confidence elsewhere


def proofread(lines: list[list[OcrCharacter]]) -> None:
    _settle_hanzi(lines)
    _rejoin_last_letters(lines)
    _drop_false_accents([character for characters in lines for character in characters if LETTER.match(character.text)])


def _rejoin_last_letters(lines: list[list[OcrCharacter]]) -> None:
    """The recogniser may see a space early: "an d". The word must stand whole elsewhere."""
    spelt = [_spell(characters) for characters in lines]
    words = set(re.findall("[a-z]+", " ".join(text for text, _ in spelt).lower()))
    for text, by_offset in spelt:
        for cut in CUT_OFF.finditer(text):
            if (cut[1] + cut[2]).lower() in words:
                by_offset[cut.start(2)].spaced = False


def _spell(characters: list[OcrCharacter]) -> tuple[str, dict[int, OcrCharacter]]:
    """The line's text with its spaces, and the character at each offset in that text."""
    text, by_offset = "", {}
    for character in characters:
        if character.spaced:
            text += " "
        by_offset[len(text)] = character
        text += character.text[0]
    return text, by_offset


def _drop_false_accents(letters: list[OcrCharacter]) -> None:
    """In a long text with next to no accents, such as English, an unsure one is a speck."""
    accented = [character for character in letters if not character.text.isascii() and character.text.isalpha()]
    if len(accented) < RARE_ACCENTS * len(letters):
        for character in accented:
            if character.confidence < SURE:
                character.text = normalize("NFD", character.text)[0]


def _settle_hanzi(lines: list[list[OcrCharacter]]) -> None:
    unsure = [
        (characters, index) for characters in lines for index, character in enumerate(characters) if character.rivals
    ]
    if not unsure:
        return
    words = _two_character_words()
    seen = Counter(
        first.text + second.text
        for characters in lines
        for first, second in pairwise(characters)
        if min(first.confidence, second.confidence) > SURE
    )

    def support(pair: str) -> float:
        as_word = WORD_WORTH if pair in words else 0
        return 1 + as_word + SEEN_WORTH * min(seen[pair], 3)

    for characters, index in unsure:
        character = characters[index]
        before, after = (characters[i].text if 0 <= i < len(characters) else "" for i in (index - 1, index + 1))
        odds = {
            char: one * support(before + char) * support(char + after)
            for char, one in ((character.text, character.confidence), *character.rivals)
        }
        best = max(odds, key=lambda char: odds[char])
        # Odds that went to no rival stay as doubt.
        listed = character.confidence + sum(one for _, one in character.rivals)
        character.text, character.confidence = best, min(1, listed) * odds[best] / sum(odds.values())


def _two_character_words() -> set[str]:
    """From jieba's word list, without the time that jieba takes to load. Words seen under ten times are noise."""
    spec = find_spec("jieba")
    assert spec and spec.origin
    listing = Path(spec.origin).with_name("dict.txt").read_text(encoding="utf-8")
    return set(re.findall(r"\n(..) \d\d", listing))
