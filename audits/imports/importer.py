"""What a room declares to have its records imported through the shared preview."""

from collections.abc import Mapping, Sequence
from typing import Any

from audits.accounts.models import User
from audits.imports.plan import Plan, PlannedRow
from audits.office.tables import Layout, SheetTable, Source, TableField, read_tables


class Importer:
    """Made anew for each request. A subclass's `__init__` finds its `target` and refuses those who may not import."""

    fields: Sequence[TableField]  # each one's names[0] is its Chinese title and names[1] its English one
    title: Any
    intro: Any = ""
    back: str  # the page that the person comes from and returns to
    aftermath = ""  # what `apply` did beyond its rows, for the closing message

    def __init__(self, user: User, target: int | None = None) -> None:
        self.user, self.target = user, target

    def read(self, source: Source, layouts: Mapping[str, Layout]) -> list[SheetTable]:
        return read_tables(source, self.fields, layouts)

    def hold(self) -> None:
        """Lock what must stand still from the last plan until it is applied."""

    def plan(self, tables: list[SheetTable], plan: Plan) -> None:
        """Add an entry for each row, and write nothing."""
        raise NotImplementedError

    def apply(self, entries: list[PlannedRow], filename: str) -> None:
        """Write the new and changed entries. A refusal undoes them all."""
        for entry in entries:
            entry.run()
