"""Text to tokens, in one way for the index and for queries.

Chinese is indexed as overlapping pairs of characters, so any stretch of it can be found; Latin words by stem.
Chinese words, as jieba cuts them, only add to the rank: it cuts the same characters differently in different sentences.
"""

import re
import threading
import unicodedata
from functools import cache, lru_cache
from typing import Any

import opencc
import snowballstemmer

VERSION = 1  # raise it with any change to what `tokens` returns: the search tables are then rebuilt at start
HAN = "\u3007\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
CHINESE = re.compile(f"[{HAN}]")
RUN = re.compile(f"(?:[^\\W_]|[{HAN}])+")
WORD = re.compile(f"(?<![a-z])[a-z](?:\\.\\d+)+|\\d+(?:\\.\\d+)*|[^\\W\\d_{HAN}]+")
WORD_MARK = "_"  # keeps the word "ph" apart from the pair "ph"

_stemmer = snowballstemmer.stemmer("english")
_stemmer_in_use = threading.Lock()


@cache
def _simplifier() -> Any:
    return opencc.OpenCC("t2s")


class _Folds(dict[int, str]):
    def __missing__(self, code: int) -> str:
        char = chr(code)
        invisible = unicodedata.category(char) in ("Cf", "Cs", "Mn")
        folded = "" if invisible else unicodedata.normalize("NFKC", char).casefold()
        if CHINESE.search(folded):
            folded = _simplifier().convert(folded)
        self[code] = folded
        return folded


_folds = _Folds()


def fold(text: str) -> str:
    """Level width, case and Traditional forms, character by character: phrase rules depend on context and lose hits."""
    return text.translate(_folds)


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    with _stemmer_in_use:
        return _stemmer.stemWord(re.sub("(?<=...)is(?=e[sd]?$|ing$|ation)", "iz", word))  # organise, organize


def stems(folded: str) -> list[str]:
    return [WORD_MARK + stem(word) for word in WORD.findall(folded)]


def runs(folded: str) -> list[str]:
    """Stretches between punctuation. Spaces do not part them: PDFs put spaces anywhere in Chinese."""
    return RUN.findall("".join(folded.split()))


def pairs(run: str) -> list[str]:
    """One token for each character: itself and the next."""
    return [run[start : start + 2] for start in range(len(run))]


def tokens(text: str) -> str:
    from audits.text.vocabulary import chinese_words

    folded = fold(text)
    found = stems(folded)
    if CHINESE.search(folded):
        found += [pair for run in runs(folded) for pair in pairs(run)]
        found += [WORD_MARK + word for word in chinese_words(folded)]
    return " ".join(found)
