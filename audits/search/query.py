"""What a person types: words, "phrases", AND, OR, NOT and brackets. Anything at all parses."""

import re
import unicodedata
from collections import deque
from dataclasses import dataclass
from enum import Enum, auto

from audits.search.expression import (
    EVERYTHING,
    TEXT_COLUMNS,
    AllOf,
    AnyOf,
    Expression,
    Phrase,
    Without,
    joined,
    tag,
    tagged,
)
from audits.text import tokens as text
from audits.text import vocabulary
from audits.text.clause_numbers import typed_numbers

LONGEST = 300  # characters
MOST_PIECES = 40
DEEPEST = 4  # brackets
COMPOUND = re.compile(f"[{text.HAN}]{{4,}}")
PIECE = re.compile(r'["“”]([^"“”]*)["“”]?|([()]|[^\s()"“”]+)')


class Reading(Enum):
    """Ways to take a term, from the strictest."""

    NUMBER = auto()  # a clause number means that clause alone
    HEADING = auto()  # as typed, in number or title
    TYPED = auto()
    SYNONYMS = auto()
    LOOSE = auto()  # Chinese cut into words, Latin words unfinished


@dataclass(frozen=True)
class Term:
    folded: str
    quoted: bool


class Query:
    def __init__(self, typed: str) -> None:
        pieces = PIECE.findall(unicodedata.normalize("NFKC", typed[:LONGEST]))[:MOST_PIECES]
        self.pieces: list[Term | str] = [
            bare if bare in ("AND", "OR", "NOT", "(", ")") else Term(text.fold(bare or quoted), quoted=not bare)
            for quoted, bare in pieces
        ]
        self.terms = [piece for piece in self.pieces if isinstance(piece, Term)]

    @property
    def names_a_clause(self) -> bool:
        return any(typed_numbers(term.folded) for term in self.terms)

    def taken_apart(self) -> str:
        """A lone Chinese compound as its words with spaces between; for any other query, nothing."""
        match self.pieces:
            case [Term(folded, quoted=False)] if COMPOUND.fullmatch(folded):
                words = vocabulary.shortest_words(folded)
                return " ".join(words) if len(words) > 1 else ""
        return ""

    def expression(self, reading: Reading) -> Expression | None:
        return _either(deque(self.pieces), reading, 0)

    def wordings(self, reading: Reading) -> list[str]:
        """The folded texts to highlight."""
        found = []
        for term in self.terms:
            found += _words(term) if reading is Reading.LOOSE else [term.folded]
            found += typed_numbers(term.folded)
        return found + [other for wording in found for other in vocabulary.rewordings(wording)]


def _either(pieces: deque[Term | str], reading: Reading, depth: int) -> Expression | None:
    """Read up to the closing bracket. Terms side by side must all match; OR parts such groups."""
    groups: list[tuple[list, list]] = [([], [])]
    negated = False
    while pieces and ((piece := pieces.popleft()) != ")" or not depth):
        if piece == "OR":
            groups.append(([], []))
        elif piece == "NOT":
            negated = not negated
        elif isinstance(piece, Term) or (piece == "(" and depth < DEEPEST):
            # What is excluded is taken as typed in every reading, so a looser reading never finds less.
            taken = Reading.TYPED if negated else reading
            part = _term(piece, taken) if isinstance(piece, Term) else _either(pieces, taken, depth + 1)
            groups[-1][negated].append(part)
            negated = False
    return joined(AnyOf, (_group(joined(AllOf, wanted), joined(AnyOf, unwanted)) for wanted, unwanted in groups))


def _group(wanted: Expression | None, unwanted: Expression | None) -> Expression | None:
    return Without(wanted or EVERYTHING, unwanted) if unwanted else wanted


def _term(term: Term, reading: Reading) -> Expression | None:
    numbers = typed_numbers(term.folded)
    if numbers and reading is Reading.NUMBER:
        return joined(AnyOf, (tagged(tag("is", number)) for number in numbers))
    if reading is Reading.HEADING:
        return _phrase(term.folded, ("number", "title"))
    if term.quoted:
        return _phrase(term.folded)
    if reading is Reading.LOOSE and not numbers:
        return joined(AllOf, (_any_wording(word, open_end=True) for word in _words(term)))
    typed = _any_wording(term.folded) if reading in (Reading.SYNONYMS, Reading.LOOSE) else _phrase(term.folded)
    return joined(AnyOf, [typed, *(tagged(tag("in", number)) for number in numbers)])


def _words(term: Term) -> list[str]:
    if term.quoted or len(term.folded) < 3 or not text.CHINESE.search(term.folded):
        return [term.folded]
    return vocabulary.chinese_words(term.folded, nested=False) + text.WORD.findall(term.folded) or [term.folded]


def _any_wording(folded: str, *, open_end: bool = False) -> Expression | None:
    return joined(AnyOf, (_phrase(each, open_end=open_end) for each in [folded, *vocabulary.rewordings(folded)]))


def _phrase(folded: str, columns: tuple[str, ...] = TEXT_COLUMNS, *, open_end: bool = False) -> Expression | None:
    if not text.CHINESE.search(folded):
        stems = tuple(text.stems(folded))
        return Phrase(stems, open_end and stems[-1][-1].isalpha(), columns) if stems else None
    runs = text.runs(folded)
    pairs = tuple(pair for run in runs for pair in text.pairs(run))
    # In the text, the last character may be paired with one that was not typed.
    if len(runs[-1]) == 1:
        return Phrase(pairs, True, columns)
    as_word = Phrase((text.WORD_MARK + runs[0],), columns=columns) if len(runs) == 1 else None  # lifts the rank only
    return joined(AnyOf, [Phrase(pairs[:-1], columns=columns), as_word])
