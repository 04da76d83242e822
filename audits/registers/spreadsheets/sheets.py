"""A register's columns, and its export."""

from collections.abc import Iterable, Mapping
from typing import Generic

from django.db.models import QuerySet

from audits.accounts.models import User
from audits.imports import baseline
from audits.office.tables import TableField
from audits.office.writer import Column, Sheet, Value
from audits.registers.entries import EntryT, FieldValues
from audits.registers.spreadsheets.columns import ComputedColumn, DateColumn, RegisterColumn, Texts, title_of
from audits.registers.spreadsheets.name_columns import OwnerColumn

# Hidden columns, by which an import knows each row's entry and what it held when it was exported.
ROW_ID = TableField("row_id", ["行标识", "Row ID"], identity=True)
STAMP = TableField("stamp", ["导出校验", "Export stamp"])

ExtraColumns = Mapping[str, Mapping[int, Value]]  # by title, and then by the entry's id


class RegisterSheet(Generic[EntryT]):
    """A subclass names its model and lists its columns."""

    model: type[EntryT]

    def __init__(self, user: User) -> None:
        self.user = user
        self.columns: list[RegisterColumn] = [
            *self.own_columns(),
            OwnerColumn(),
            DateColumn("review_on", "下次复评日期|Next review|下次评审日期|复评日期|下次更新日期|Review date"),
            RegisterColumn("remarks", "备注|Remarks|Notes|Comments", 20),
        ]
        self.editable = {column.key: column for column in self.columns if not isinstance(column, ComputedColumn)}

    def own_columns(self) -> list[RegisterColumn]:
        raise NotImplementedError

    def with_related(self, entries: QuerySet[EntryT]) -> QuerySet[EntryT]:
        """With the related records that the columns read."""
        return entries.select_related("department", "owner")

    def stored_texts(self, entry: EntryT) -> Texts:
        return {key: column.stored_text(entry) for key, column in self.editable.items()}

    def export(self, entries: QuerySet[EntryT], filters: FieldValues) -> Sheet:
        return self.sheet_of(self.with_related(entries), {})

    def sheet_of(self, entries: Iterable[EntryT], extra: ExtraColumns) -> Sheet:
        columns = [
            *(column.exported_column() for column in self.columns),
            *(Column(title, 10) for title in extra),
            *(Column(title_of(field), 10, hidden=True) for field in (ROW_ID, STAMP)),
        ]
        rows = (self._row_of(entry, extra) for entry in entries)
        return Sheet(str(self.model._meta.verbose_name_plural), columns, rows)

    def _row_of(self, entry: EntryT, extra: ExtraColumns) -> list[Value]:
        texts = self.stored_texts(entry)
        row = [
            column.value_of(entry) if isinstance(column, ComputedColumn) else column.cell(texts[column.key])
            for column in self.columns
        ]
        row += [cells.get(entry.pk) for cells in extra.values()]
        return [*row, baseline.row_id(self.model.__name__, entry.pk), baseline.stamp(texts.values())]
