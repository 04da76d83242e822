"""What a person types: words, "phrases", AND, OR, NOT and brackets. Anything at all parses."""

import re
import unicodedata
from collections import deque
from dataclasses import dataclass, field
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
from audits.text import tokens, vocabulary
from audits.text.characters import CHINESE, HAN
from audits.text.clause_numbers import typed_numbers
from audits.text.folding import fold

LONGEST = 300  # characters
MOST_PIECES = 40
DEEPEST = 4  # brackets
OPERATORS = ("AND", "OR", "NOT", "(", ")")
COMPOUND = re.compile(f"[{HAN}]{{4,}}")
PIECE = re.compile(r'["“”]([^"“”]*)["“”]?|([()]|[^\s()"“”]+)')


class Strictness(Enum):
    """How closely a text must match a typed term, from the strictest."""

    NUMBER = auto()  # a clause number means that clause alone
    HEADING = auto()  # as typed, in number or title
    TYPED = auto()
    SYNONYMS = auto()
    LONGER_FORMS = auto()  # also 8.1.2 for 8.1, and environmental for environment
    LOOSE = auto()  # Chinese cut into words, Latin words unfinished


@dataclass(frozen=True)
class QueryTerm:
    folded: str
    quoted: bool


class Query:
    def __init__(self, typed: str) -> None:
        pieces = PIECE.findall(unicodedata.normalize("NFKC", typed[:LONGEST]))[:MOST_PIECES]
        self.pieces: list[QueryTerm | str] = []
        for quoted, bare in pieces:
            if bare in OPERATORS:
                self.pieces.append(bare)
            else:
                self.pieces.append(QueryTerm(fold(bare or quoted), quoted=not bare))
        self.terms = [piece for piece in self.pieces if isinstance(piece, QueryTerm)]

    @property
    def names_a_clause(self) -> bool:
        return any(typed_numbers(term.folded) for term in self.terms)

    def taken_apart(self) -> str:
        """A lone Chinese compound as its words with spaces between; for any other query, nothing."""
        match self.pieces:
            case [QueryTerm(folded, quoted=False)] if COMPOUND.fullmatch(folded):
                words = vocabulary.shortest_words(folded)
                return " ".join(words) if len(words) > 1 else ""
        return ""

    def expression(self, strictness: Strictness) -> Expression | None:
        return _parse(deque(self.pieces), strictness, 0)

    def wordings(self, strictness: Strictness) -> list[str]:
        """The folded texts to highlight."""
        found = []
        for term in self.terms:
            found += _words(term) if strictness is Strictness.LOOSE else [term.folded]
            found += typed_numbers(term.folded)
        return found + [other for wording in found for other in vocabulary.rewordings(wording)]


@dataclass
class _TermGroup:
    """Terms side by side. A text must match all that are wanted, and none that are excluded."""

    wanted: list[Expression | None] = field(default_factory=list)
    excluded: list[Expression | None] = field(default_factory=list)

    def expression(self) -> Expression | None:
        wanted, excluded = joined(AllOf, self.wanted), joined(AnyOf, self.excluded)
        if excluded:
            return Without(wanted or EVERYTHING, excluded)
        return wanted


def _parse(pieces: deque[QueryTerm | str], strictness: Strictness, depth: int) -> Expression | None:
    """Read up to the closing bracket. OR starts a new group of terms."""
    groups = [_TermGroup()]
    negated = False
    while pieces:
        piece = pieces.popleft()
        if piece == ")" and depth > 0:
            break
        if piece == "OR":
            groups.append(_TermGroup())
        elif piece == "NOT":
            negated = not negated
        elif isinstance(piece, QueryTerm) or (piece == "(" and depth < DEEPEST):
            # What is excluded is always taken as typed, so that a looser search never finds less.
            applied = Strictness.TYPED if negated else strictness
            part = _term(piece, applied) if isinstance(piece, QueryTerm) else _parse(pieces, applied, depth + 1)
            if negated:
                groups[-1].excluded.append(part)
            else:
                groups[-1].wanted.append(part)
            negated = False
    return joined(AnyOf, (group.expression() for group in groups))


def _term(term: QueryTerm, strictness: Strictness) -> Expression | None:
    numbers = typed_numbers(term.folded)
    if numbers and strictness is Strictness.NUMBER:
        return joined(AnyOf, (tagged(tag("is", fold(number))) for number in numbers))
    if strictness is Strictness.HEADING:
        return _phrase(term.folded, ("number", "title"))
    if term.quoted:
        return _phrase(term.folded)
    if strictness is Strictness.LOOSE and not numbers:
        return joined(AllOf, (_loosely(word) for word in _words(term)))
    if strictness in (Strictness.LONGER_FORMS, Strictness.LOOSE):
        in_text = _with_longer_forms(term.folded)
    elif strictness is Strictness.SYNONYMS:
        in_text = _any_wording(term.folded)
    else:
        in_text = _phrase(term.folded)
    return joined(AnyOf, [in_text, *(tagged(tag("in", number)) for number in numbers)])


def _loosely(folded: str) -> Expression | None:
    if folded[-1:].isdecimal():
        return _with_longer_forms(folded)
    return _any_wording(folded, open_end=True)


def _with_longer_forms(folded: str) -> Expression | None:
    """Any wording, or the typed one with its last word or number carried on."""
    stems = [] if CHINESE.search(folded) else tokens.stems(folded)
    beginning = tokens.beginning_of_longer_forms(stems[-1].removeprefix(tokens.WORD_MARK)) if stems else None
    if not beginning:
        return _any_wording(folded)
    longer = Phrase((*stems[:-1], tokens.WORD_MARK + beginning), open_end=True)
    includes_the_typed_form = longer.tokens == tuple(stems)
    return longer if includes_the_typed_form else joined(AnyOf, [_phrase(folded), longer])


def _words(term: QueryTerm) -> list[str]:
    if term.quoted or len(term.folded) < 3 or not CHINESE.search(term.folded):
        return [term.folded]
    words = vocabulary.chinese_words(term.folded, nested=False) + tokens.WORD.findall(term.folded)
    return words or [term.folded]


def _any_wording(folded: str, *, open_end: bool = False) -> Expression | None:
    return joined(AnyOf, (_phrase(each, open_end=open_end) for each in [folded, *vocabulary.rewordings(folded)]))


def _phrase(folded: str, columns: tuple[str, ...] = TEXT_COLUMNS, *, open_end: bool = False) -> Expression | None:
    if not CHINESE.search(folded):
        stems = tuple(tokens.stems(folded))
        if not stems:
            return None
        ends_in_a_letter = stems[-1][-1].isalpha()  # a number is never taken as unfinished
        return Phrase(stems, open_end and ends_in_a_letter, columns)
    runs = tokens.runs(folded)
    pairs = tuple(pair for run in runs for pair in tokens.pairs(run))
    # In the text, the last character may be paired with one that was not typed.
    if len(runs[-1]) == 1:
        return Phrase(pairs, True, columns)
    as_pairs = Phrase(pairs[:-1], columns=columns)
    if len(runs) > 1:
        return as_pairs
    as_word = Phrase((tokens.WORD_MARK + runs[0],), columns=columns)  # finds no more, but lifts the rank
    return AnyOf((as_pairs, as_word))
