"""What alignment takes and gives. Nothing in this package knows the database."""

from collections.abc import Sized
from dataclasses import dataclass
from functools import cached_property

from audits.text.characters import without_spaces

SAME, CHANGED, ADDED, REMOVED, SPLIT, MERGED = "same", "changed", "added", "removed", "split", "merged"

# Only typesetting is levelled, not all that `fold` levels. Case and superscripts stay:
# mg is not Mg, and 10² is not 102.
FULL_WIDTH_TO_ASCII = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
PLAIN_PUNCTUATION = str.maketrans("“”‘’‐‑–—−。", "\"\"''-----.", "\u00ad\u200b")
TYPESETTING = FULL_WIDTH_TO_ASCII | PLAIN_PUNCTUATION


def wording(text: str) -> str:
    """Equal for two printings of the same words."""
    return without_spaces(text.translate(TYPESETTING))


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
