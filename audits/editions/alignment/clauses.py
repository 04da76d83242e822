"""What alignment takes and gives. Nothing in this package knows the database."""

from collections.abc import Sized
from dataclasses import dataclass
from functools import cached_property

from audits.text.typesetting import wording

SAME, CHANGED, ADDED, REMOVED, SPLIT, MERGED = "same", "changed", "added", "removed", "split", "merged"


@dataclass(frozen=True)
class ClauseText:
    """A clause of one edition. Editions are lists of these, in reading order."""

    number: str
    title: str
    body: str | None  # None where the text is not known, as in an outline
    parent: int | None = None  # its index in the list
    kind: str = ""

    @cached_property
    def wording(self) -> tuple[str, str]:
        return wording(self.title).casefold(), wording(self.body or "")

    def reads_as(self, other: "ClauseText") -> bool:
        return self.body is not None and other.body is not None and self.wording == other.wording


@dataclass(frozen=True)
class Correspondence:
    """Clauses of the two editions that correspond. A clause is in one correspondence at most."""

    old: tuple[int, ...]
    new: tuple[int, ...]
    same: bool = False
    faint: bool = False  # the texts are so little alike that a person should look

    @property
    def change(self) -> str:
        return change_of(self.old, self.new, self.same)


def change_of(old: Sized, new: Sized, same: bool) -> str:
    if not (old and new):
        return ADDED if new else REMOVED
    if len(old) != len(new):
        return SPLIT if len(old) < len(new) else MERGED
    return SAME if same else CHANGED
