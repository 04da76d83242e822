"""Which row of the audit each row of a file stands for, however the file was sorted, cut or copied."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from audits.campaigns.checklist_files.lines import STAMPED, Line
from audits.campaigns.checklist_files.reading.rows import ChecklistRow
from audits.imports.baseline import digest, read_row_id, read_stamp

NAMING = ("clause", "question", "department")  # together they say what a row is about


@dataclass(frozen=True)
class Origin:
    """An exported row, and the digests of what it held then."""

    item_id: int
    exported: dict[str, str] = field(compare=False)

    def held(self, keys: Iterable[str]) -> tuple[str | None, ...]:
        return tuple(map(self.exported.get, keys))


def origins_of(rows: Sequence[ChecklistRow], scope: str) -> list[Origin | None]:
    """Each exported row is given once. A copy of one, like an added row, gets None."""
    carried = [_carried(row, scope) for row in rows]
    naming = [key for key in NAMING if all(key in row.typed for row in rows if row.row_id)]
    found: list[Origin | None] = [None] * len(rows)
    free = dict.fromkeys(filter(None, carried))

    def pair_those_that_kept(*keys: str) -> None:
        for index, (row, origin) in enumerate(zip(rows, carried, strict=True)):
            waiting = origin in free and not found[index] and not is_blank(row)
            if origin and waiting and _typed(row, keys) == origin.held(keys):
                found[index] = origin
                del free[origin]

    # Of a row and its copies, the one least changed is the row.
    pair_those_that_kept(*naming, "notes")
    pair_those_that_kept(*naming)

    # Sorting or deleting only the visible cells leaves the hidden identities beside other rows.
    loose: dict[tuple, deque[Origin]] = defaultdict(deque)
    for origin in free:
        loose[origin.held(naming)].append(origin)
    for index, row in enumerate(rows):
        if not found[index] and (alike := loose[_typed(row, naming)]):
            found[index] = origin = alike.popleft()
            del free[origin]

    pair_those_that_kept("question")
    pair_those_that_kept()
    return found


def _typed(row: ChecklistRow, keys: Iterable[str]) -> tuple[str, ...]:
    return tuple(digest(row.typed.get(key, "")) for key in keys)


def _carried(row: ChecklistRow, scope: str) -> Origin | None:
    item_id = read_row_id(row.row_id, scope)
    return Origin(item_id, read_stamp(row.version, STAMPED)) if item_id else None


def as_own(row: ChecklistRow) -> ChecklistRow:
    """A copied row, less what the site wrote there about the row that it was copied from."""
    exported = read_stamp(row.version, STAMPED)
    stale = {key for key in ("title", "finding", "evidence") if digest(row.typed.get(key, "")) == exported.get(key)}
    return replace(row, typed=row.typed | dict.fromkeys(stale, "")) if stale else row


def is_blank(row: ChecklistRow) -> bool:
    """Emptied but for its hidden cells, which is to delete it from the file."""
    return not any(text.strip() for key, text in row.typed.items() if key not in ("row_id", "version"))


class Lookalikes:
    """Finds rows with no identity by department, question and clauses, so that importing them again adds none."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self.waiting: dict[tuple, deque[Line]] = defaultdict(deque)
        self.taken: set[int] = set()
        for line in lines:
            for clauses in {frozenset(line.clause_ids), frozenset()}:
                self.waiting[line.item.department_id, digest(line.item.question), clauses].append(line)

    def take(self, department_id: int | None, question: str, clause_ids: Iterable[int]) -> Line | None:
        """The next such row. With no clauses given, any will do."""
        alike = self.waiting[department_id, digest(question), frozenset(clause_ids)]
        while alike:
            if (line := alike.popleft()).item.pk not in self.taken:
                self.taken.add(line.item.pk)
                return line
        return None
