"""A register as a table: out to a spreadsheet, and back in through the shared preview."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, partial
from typing import Any, ClassVar

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from audits.accounts import people
from audits.accounts.models import Department, Organisation, User
from audits.common import history
from audits.common.errors import require
from audits.common.language import short_language
from audits.imports import baseline
from audits.imports.importer import Importer
from audits.imports.plan import Plan
from audits.office.cells import fold, text_of
from audits.office.tables import SheetRow, SheetTable, TableField
from audits.office.writer import Column, Sheet, Value
from audits.registers.models import RegisterEntry
from audits.registers.tables.parts import BLANK, Day, Line, Part, Shown
from audits.registers.tables.people import OwnerPart

BOOKKEEPING = [
    TableField("row_id", ["行标识", "Row ID"], identity=True),
    TableField("stamp", ["导出校验", "Export stamp"]),
    TableField("serial", ["序号", "No.", "项次", "Item no."]),
]


class RegisterTable:
    """A subclass gives its columns, and may add to a row what no single column says."""

    model: ClassVar[type[RegisterEntry]]
    identity: ClassVar[tuple[str, ...]]  # the fields by which a row of a firm's own file finds its entry
    extra_fields: ClassVar[list[TableField]] = []

    def __init__(self, user: User) -> None:
        self.user = user
        self.columns = [
            *self.own_columns(),
            OwnerPart(),
            Day("review_on", "下次复评日期|Next review|下次评审日期|复评日期|下次更新日期|Review date"),
            Part("remarks", "备注|Remarks|Notes|Comments", 20),
        ]
        self.parts = {part.key: part for part in self.columns if not isinstance(part, Shown)}

    def own_columns(self) -> list[Part]:
        raise NotImplementedError

    def save(self, record: Any, **values: Any) -> object:
        raise NotImplementedError

    def loaded(self, records: QuerySet) -> QuerySet:
        return records.select_related("department", "owner")

    def complete_texts(self, line: Line, texts: dict[str, str]) -> None:
        """Add to what the file says, before the row looks for its entry."""

    def complete_values(self, line: Line, record: Any, texts: dict[str, str], values: dict[str, Any]) -> None:
        """Add to what will be saved. `texts` holds every field as it will be."""

    def fits(self, record: Any, line: Line, texts: dict[str, str]) -> bool:
        return True

    def finish(self) -> None:
        """After every row is written."""

    # Export

    def export(self, records: QuerySet, filters: Mapping[str, Any]) -> Sheet:
        return self.sheet(self.loaded(records), {})

    def sheet(self, records: Iterable[Any], more: Mapping[str, Mapping[int, Value]]) -> Sheet:
        """`more` gives further columns by title, each with its cells by entry."""
        hidden = [Column(field.names[short_language() == "en"], 10, hidden=True) for field in BOOKKEEPING[:2]]
        columns = [*(part.column for part in self.columns), *(Column(title, 10) for title in more), *hidden]

        def rows() -> Iterator[list[Value]]:
            for record in records:
                texts = self.texts(record)
                yield [
                    *(
                        part.value(record) if isinstance(part, Shown) else part.cell(texts[part.key])
                        for part in self.columns
                    ),
                    *(cells.get(record.pk) for cells in more.values()),
                    baseline.row_id(self.model.__name__, record.pk),
                    baseline.stamp(texts.values()),
                ]

        return Sheet(str(self.model._meta.verbose_name_plural), columns, rows())

    def texts(self, record: RegisterEntry) -> dict[str, str]:
        return {key: part.text(record) for key, part in self.parts.items()}

    # Import

    def plan(self, tables: list[SheetTable], plan: Plan) -> None:
        rows = [row for table in tables for row in table.rows]
        self.by_id = {record.pk: record for record in self.loaded(self.model.objects.all())}
        self.by_identity = defaultdict(list)
        named = {self._row_id(row) for row in rows}
        for record in self.by_id.values():
            if record.pk not in named:
                self.by_identity[tuple(fold(self.parts[key].text(record)) for key in self.identity)].append(record)
        self.unclaimed = dict(self.by_id)
        for row in rows:
            self._plan_row(Line(row, plan.add(row.sheet, row.number, "")))

    def _row_id(self, row: SheetRow) -> int | None:
        return baseline.read_row_id(row.text("row_id"), self.model.__name__)

    def _plan_row(self, line: Line) -> None:
        row, entry = line.row, line.entry
        pk = self._row_id(row)
        record = self.unclaimed.pop(pk, None)  # a copied row carries the same id, and is new
        exported = baseline.read_stamp(row.text("stamp"), list(self.parts)) if record else {}
        # What is as it was exported needs no reading, even if a department has been renamed since.
        untouched = {key for key, digest in exported.items() if digest == baseline.digest(row.text(key))}
        filed = {key: part.read(line) for key, part in self.parts.items() if key not in untouched}
        self.complete_texts(line, filed)
        self._keep_the_rest(line, filed)
        record = record or self._find(line, filed)
        if pk and pk not in self.by_id and not record:
            entry.choose("deleted", _("Deleted on the site since the export."), {"add": _("Add it again")})
        entry.new, stored = record is None, self.texts(record) if record else dict.fromkeys(self.parts, "")
        texts = dict(stored)
        for key, text in filed.items():
            if text or row.table.columns(key):  # a column that was taken out empties nothing
                part = self.parts[key]
                texts[key] = entry.merge(part.title, stored[key], text, exported.get(key), show=part.show)
        values: dict[str, Any] = {}
        for key in (key for key in texts if texts[key] != stored[key]):
            values |= self.parts[key].values(texts[key])
        entry.label = " · ".join(filter(None, (texts[key] for key in self.identity)))
        record = record or self.model()
        self.complete_values(line, record, texts, values)
        self._check(line, texts, values)
        entry.write = partial(self._write, record, values)

    def _keep_the_rest(self, line: Line, texts: dict[str, str]) -> None:
        rest = {
            column: value
            for column, value in line.row.cells.items()
            if line.row.table.mapping.get(column) in (None, *(field.key for field in self.extra_fields))
            and column not in line.used
            and not BLANK.fullmatch(text_of(value))
        }
        choices = {"keep": _("Keep it in the remarks"), "drop": _("Leave it out")}
        if rest and line.entry.plan.option("rest", _("What other columns hold"), choices) == "keep":
            for column, value in rest.items():
                line.keep(line.row.table.titles.get(column) or _("Other"), text_of(value))
        if line.kept:
            remarks = line.row.text("remarks") if "remarks" not in texts else texts["remarks"]
            texts["remarks"] = "\n".join([remarks, *(each for each in line.kept if each not in remarks)]).strip()

    def _find(self, line: Line, texts: dict[str, str]) -> RegisterEntry | None:
        """Rows that read alike take the entries that read alike, in order."""
        alike = self.by_identity[tuple(fold(texts[key]) for key in self.identity)]
        record = next((each for each in alike if self.fits(each, line, texts)), None)
        if record:
            alike.remove(record)
        return record

    @cached_property
    def _longest(self) -> dict[str, int]:
        return {field.name: field.max_length for field in self.model._meta.concrete_fields if field.max_length}

    def _check(self, line: Line, texts: dict[str, str], values: dict[str, Any]) -> None:
        if not (texts["name"] if line.row.exported else fold(texts["name"])):
            line.entry.refuse(_("“%(column)s” is empty.") % {"column": self.parts["name"].title})
        for key, value in values.items():
            if isinstance(value, str) and key in self._longest and len(value) > self._longest[key]:
                message = _("“%(column)s” may have %(limit)s characters at most.")
                line.entry.refuse(message % {"column": self.parts[key].title, "limit": self._longest[key]})

    def _write(self, record: RegisterEntry, values: dict[str, Any]) -> None:
        if "department" in values:
            values = values | {"department": self._department(values["department"])}
        self.save(record, **values)

    @cached_property
    def _departments(self) -> dict[str, Department]:
        return {department.name: department for department in Department.objects.all()}

    def _department(self, name: str) -> Department | None:
        if name and name not in self._departments:
            people.save_department(self._departments.setdefault(name, Department()), self.user, name=name)
        return self._departments.get(name)


class RegisterImporter(Importer):
    table_class: ClassVar[type[RegisterTable]]

    def __init__(self, user: User, target: int | None = None) -> None:
        super().__init__(user, target)
        require(user.can_audit)
        self.table = self.table_class(user)
        # The message for a missing header cites the first field.
        parts = sorted(self.table.columns, key=lambda part: part.key != "name")
        self.fields = [*(part.field for part in parts), *self.table.extra_fields, *BOOKKEEPING]
        self.back = reverse(f"registers:{self.table.model._meta.model_name}s")

    def hold(self) -> None:
        history.locked(Organisation.current())  # one import at a time
        list(self.table.model.objects.select_for_update().order_by().values_list("pk"))

    def plan(self, tables: list[SheetTable], plan: Plan) -> None:
        self.table.plan(tables, plan)

    def apply(self, entries: list[Any], filename: str) -> None:
        super().apply(entries, filename)
        self.table.finish()
