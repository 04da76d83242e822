"""Cheap tests of whether a font's text is garbled. They look only at the text, not at the glyphs."""

import re

from audits.text.characters import CHINESE

UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\uf8ff\ufffd-\uffff\U000f0000-\U0010ffff]")
FIRST_CJK = "\u2e80"  # Unicode's East Asian blocks start here, and their characters are an em wide
# A fifth or more of any Chinese prose, and a tenth of headings and tables. Most are the same in Traditional script.
EVERYDAY = re.compile(
    "[的一是不在有和人中大为為上个個国國要时時用生作地于於出分对對成可主发發年动動同工能下过過产產方定行法及或与與"
    "应應本标標准準其等量物水理管表第条條件合规規求性度业業品数數公制程文目前录錄附环環境总總则則]"
)
LETTER = re.compile("[A-Za-zÀ-ɏ]")
VOWEL = re.compile("[aeiouAEIOUà-åè-ïò-öù-ü]")
FREQUENT = re.compile("[etaoinsrETAOINSR]")
ORDINARY = re.compile(r"[\w.,:;()\[\]/%\-–—…·、。，：；（）《》“”‘’．／－～]", re.ASCII)
LEADERS = re.compile("[.·…—_]{2,}")
FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
# Set in square cells, with no spaces and often at a false size.
WIDE_WORD = re.compile("[ａ-ｚ]{4}|[０-９]\n?．\n?[０-９]")
WORD = re.compile("[a-z]{4}")
RUN_ON = re.compile("[a-z]{16}")
WORD_SPACE = re.compile("[a-z] [a-z]")
TOO_SHORT_TO_TELL = 8


def reads_as_language(text: str) -> bool:
    """False for the output of a wrong character map, and for some sound text too: the glyphs then settle it."""
    text = "".join(LEADERS.sub("", text).split()).translate(FULL_WIDTH)
    if len(text) < TOO_SHORT_TO_TELL:
        return True
    hanzi, letters = len(CHINESE.findall(text)), len(LETTER.findall(text))
    if hanzi > 0.2 * len(text):
        return len(EVERYDAY.findall(text)) > 0.12 * hanzi and len(set(EVERYDAY.findall(text))) > min(hanzi / 40, 8)
    if hanzi + len(ORDINARY.findall(text)) < 0.92 * len(text):
        return False
    if letters > 0.5 * len(text):
        return len(VOWEL.findall(text)) > 0.3 * letters and len(FREQUENT.findall(text)) > 0.55 * letters
    return sum(map(text.count, "0124.")) > 0.3 * (len(text) - letters)  # clause numbers, years and codes


def lacks_spaces(text: str) -> bool:
    """Letters set in overlapping square cells leave no gap from which a space could be told."""
    return not WORD_SPACE.search(text) and bool(RUN_ON.search(text))


def is_gibberish(text: str) -> bool:
    """Hanzi that mostly belong to neither the Simplified nor the Traditional everyday set."""
    hanzi = CHINESE.findall(text)
    rare = sum(not _is_common(char) for char in hanzi)
    return len(hanzi) >= TOO_SHORT_TO_TELL and rare > 0.4 * len(hanzi)


def _is_common(char: str) -> bool:
    """Whether GB 2312 has the character, or Big5 has it in its first level, which ends before the byte C7."""
    return bool(char.encode("gb2312", "ignore")) or b"" < char.encode("big5", "ignore") < b"\xc7"
