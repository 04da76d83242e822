"""Importing a checklist into an audit: one of its own exports, or a firm's own form."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from audits.accounts.models import User
from audits.campaigns import checklist_building as rows
from audits.campaigns import recording
from audits.campaigns.checklist_files.clauses import ClauseFinder
from audits.campaigns.checklist_files.departments import DepartmentFinder, sole_department
from audits.campaigns.checklist_files.edits import Edit, Setting
from audits.campaigns.checklist_files.lines import lines_of, scope_of
from audits.campaigns.checklist_files.pairing import Lookalikes, Origin, as_own, is_blank, origins_of
from audits.campaigns.checklist_files.reading.columns import FIELDS
from audits.campaigns.checklist_files.reading.rows import ChecklistRow, checklist_rows, checklist_tables
from audits.campaigns.models import Audit, Item
from audits.common import history
from audits.common.errors import require
from audits.common.language import list_of
from audits.common.models import Change
from audits.imports.baseline import digest, is_row_id, read_row_id
from audits.imports.importer import Importer
from audits.imports.plan import Plan, PlannedRow
from audits.office.tables import Layout, SheetTable, Source


class ChecklistImporter(Importer):
    fields = FIELDS
    intro = gettext_lazy("Bring back an exported checklist that was filled in offline, or import the firm’s own.")

    def __init__(self, user: User, target: int | None = None) -> None:
        super().__init__(user, target)
        self._open(get_object_or_404(Audit.objects.visible_to(user), pk=target))
        self.title = _("Import a checklist into “%(audit)s”") % {"audit": self.audit}
        self.back = reverse("campaigns:checklist", args=[target])
        self.edits: dict[PlannedRow, Edit] = {}

    def _open(self, audit: Audit) -> None:
        require(audit.may_record(self.user))
        audit.check_open()
        self.audit = audit

    def hold(self) -> None:
        self._open(history.locked(self.audit))

    def read(self, source: Source, layouts: Mapping[str, Layout]) -> list[SheetTable]:
        return checklist_tables(source, layouts)

    def plan(self, tables: list[SheetTable], plan: Plan) -> None:
        audit, scope, read = self.audit, scope_of(self.audit), checklist_rows(tables)
        lines = {line.item.pk: line for line in lines_of(audit, Item.objects.filter(audit=audit))}
        origins = origins_of(read, scope)
        paired = {origin.item_id for origin in origins if origin}
        setting = Setting(
            audit,
            self.user,
            ClauseFinder(
                list(audit.standards.all()), [r for r, origin in zip(read, origins, strict=True) if not origin]
            ),
            DepartmentFinder(),
            Lookalikes(line for pk, line in lines.items() if pk not in paired),
            audit.barred_departments(self.user),
            by_department=any(line.department for line in lines.values()),
            sole_department=sole_department(line.department for pk, line in lines.items() if pk in paired),
        )
        originals = {_content(row) for row, origin in zip(read, origins, strict=True) if origin}
        for row, origin in zip(read, origins, strict=True):
            if is_blank(row):
                continue
            entry = plan.add(row.sheet, row.row, f"{row.typed.get('clause', '')} {row.question}".strip())
            if origin and origin.item_id in lines:
                edit = Edit(setting, row, entry, lines[origin.item_id], origin.exported)
            elif origin and not _is_wanted_back(row, origin, entry):
                continue
            elif not origin and _content(row) in originals:
                entry.remarks.append(_("An exact copy of another row."))
                continue
            else:
                foreign = is_row_id(row.row_id) and not read_row_id(row.row_id, scope)
                edit = Edit(setting, as_own(_borrowed(row, entry) if foreign else row), entry)
            edit.plan()
            self.edits[entry] = edit

    def apply(self, entries: list[PlannedRow], filename: str) -> None:
        edits = [self.edits[entry] for entry in entries]
        added = iter(rows.add_rows(self.audit, [_new_row(edit) for edit in edits if not edit.line]))
        items = [edit.line.item if edit.line else next(added) for edit in edits]
        written = list(zip(edits, items, strict=True))
        for edit in edits:
            with edit.entry.named():
                edit.write_question()
        recording.record_many(self.audit, self.user, {item.pk: edit.answer for edit, item in written if edit.answer})
        raised = []
        for edit, item in written:
            with edit.entry.named():
                raised.append(edit.write_grade(item))
        if numbers := list_of(finding.number for finding in raised if finding):
            self.aftermath = _("Findings raised: %(numbers)s.") % {"numbers": numbers}
        if department := sole_department(edit.department for edit in edits):
            self.back += f"?department={department.pk}"
        if edits:
            new = sum(not edit.line for edit in edits)
            reason = _("Imported %(file)s: %(new)s new rows, %(changed)s changed.")
            figures = {"file": filename, "new": new, "changed": len(edits) - new}
            history.note(self.audit, self.user, Change.Kind.CHANGED, reason=reason % figures)


def _content(row: ChecklistRow) -> Sequence[object]:
    return (*sorted(pair for pair in row.typed.items() if pair[0] not in ("row_id", "version")), *row.extra.items())


def _is_wanted_back(row: ChecklistRow, origin: Origin, entry: PlannedRow) -> bool:
    """A row that was deleted on the site stays so, unless it was worked on offline."""
    now = {"question": row.question, "notes": row.notes, "verdict": row.verdict or row.verdict_ask or ""}
    if all(digest(text) == origin.exported.get(key) for key, text in now.items() if key in row.typed):
        entry.remarks.append(_("Deleted on the site since the export."))
        return False
    text = _("Filled in offline, but deleted on the site since the export.")
    return bool(entry.choose("deleted", text, {"add": _("Add it again")}))


def _borrowed(row: ChecklistRow, entry: PlannedRow) -> ChecklistRow:
    """A row of another audit's export, with as much of it as the person wants."""
    choices = {"questions": _("Only its questions"), "all": _("Its verdicts and notes too")}
    chosen = entry.choose("foreign", _("This was exported from another audit. What should be taken from it?"), choices)
    if chosen == "all":
        return row
    return replace(row, typed=row.typed | {"grade": ""}, notes="", verdict=None, grade=None, verdict_ask=None)


def _new_row(edit: Edit) -> rows.Row:
    return rows.Row(edit.clauses or [], department_id=edit.department.pk if edit.department else None, **edit.wording)
