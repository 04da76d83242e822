"""Which department or person a typed name means. Every importer and the filing of documents use this one rule."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, TypeVar

from audits.accounts.models import Department, User
from audits.office.cells import fold, text_of

Named = TypeVar("Named", bound=Department | User)


class NameMatcher(Generic[Named]):
    """Case, width, spaces, punctuation and Traditional forms do not count, unless they alone tell two names apart.

    A name that could mean two records means neither, so that the caller asks instead of guessing.
    """

    def __init__(self, records: Iterable[Named]) -> None:
        self.records = list(records)
        self._by_folded_name: dict[str, list[Named]] = defaultdict(list)
        for record in self.records:
            self._by_folded_name[fold(record.name)].append(record)

    def find(self, typed: str) -> Named | None:
        folded = fold(typed)
        candidates = self._by_folded_name.get(folded, [])
        if len(candidates) > 1 or not folded:  # names without letters, such as “—”, all fold to the same
            candidates = [record for record in candidates if text_of(record.name) == text_of(typed)]
        return candidates[0] if len(candidates) == 1 else None

    def first_in(self, text: str) -> tuple[Named | None, str]:
        """The first record that a longer text names, and the folded text before it. The longest name there wins."""
        folded = fold(text)
        found = [name for name in self._by_folded_name if name and name in folded]
        if not found:
            return None, folded
        first = min(found, key=lambda name: (folded.index(name), -len(name)))
        candidates = self._by_folded_name[first]
        if len(candidates) > 1:
            candidates = [record for record in candidates if record.name in text]
        record = candidates[0] if len(candidates) == 1 else None
        return record, folded[: folded.index(first)]
