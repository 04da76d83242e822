"""What a query asks of the index, in terms that every database can answer."""

from collections.abc import Iterable
from dataclasses import dataclass

TEXT_COLUMNS = ("number", "title", "body")
WEIGHTS = {"number": 8, "title": 4, "body": 1, "tags": 0}  # all the columns, and what a match in each adds to the rank

Sql = tuple[str, list[str]]  # a piece of SQL, and its parameters


@dataclass(frozen=True)
class Phrase:
    """Tokens in a row; with `open_end`, the last need only start a token."""

    tokens: tuple[str, ...]
    open_end: bool = False
    columns: tuple[str, ...] = TEXT_COLUMNS


@dataclass(frozen=True)
class AllOf:
    parts: tuple["Expression", ...]


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Expression", ...]


@dataclass(frozen=True)
class Without:
    keep: "Expression"
    drop: "Expression"


Expression = Phrase | AllOf | AnyOf | Without


def tag(*parts: object) -> str:
    """A label that an entry can be filtered by. Any text makes one token, which no typed word can equal."""
    return "t" + " ".join(map(str, parts)).encode(errors="replace").hex()


def tagged(label: str) -> Phrase:
    return Phrase((label,), columns=("tags",))


EVERYTHING = tagged(tag("all"))


def joined(kind: type[AllOf] | type[AnyOf], parts: Iterable[Expression | None]) -> Expression | None:
    """AllOf or AnyOf these parts, each once. A single part stands alone."""
    present = tuple(dict.fromkeys(part for part in parts if part))
    if not present:
        return None
    return present[0] if len(present) == 1 else kind(present)
