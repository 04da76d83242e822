"""A checklist as a workbook or CSV to fill in offline, and as a ZIP with its evidence."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from audits.accounts.models import Department
from audits.campaigns.checklist_files.lines import Line, scope_of
from audits.campaigns.models import Audit, Finding
from audits.evidence.archive import Archive
from audits.imports import baseline
from audits.office.writer import CellLink, Column, Sheet, Value, write_xlsx
from audits.standards.checklist import Verdict, checklist_columns, source_link


class Export:
    def __init__(self, audit: Audit, lines: Sequence[Line], site: str) -> None:
        self.audit, self.lines, self.site = audit, lines, site

    def checklist(self, paths: Mapping[int, str] | None = None) -> Sheet:
        """With `paths`, evidence is linked where it lies beside the workbook instead of on the site."""
        columns = self._columns()
        words = {choice.value: str(choice.label) for choice in (*Verdict, *Finding.Grade)}
        rows, scope = [], scope_of(self.audit)
        for line in self.lines:
            texts, finding = line.texts, line.finding
            sources = (source_link(pk, page, self.site) for pk, page in line.pages.items() if page)
            cells: dict[str, Value] = {
                **texts,
                "verdict": words.get(texts["verdict"]),
                "grade": words.get(texts["grade"]),
                "page": next(sources, None),
                "finding": CellLink(texts["finding"], self.site + finding.get_absolute_url()) if finding else None,
                "evidence": CellLink(texts["evidence"], self._evidence_url(line, paths)) if line.files else None,
                "row_id": baseline.row_id(scope, line.item.pk),
                "version": baseline.stamp(texts.values()),
            }
            rows.append([cells[key] for key in columns])
        return Sheet(_("Checklist"), list(columns.values()), rows)

    def _columns(self) -> dict[str, Column]:
        standard = ("clause", "title", "question", "evidence_type", "verdict", "notes", "page")
        columns = dict(zip(standard, checklist_columns(self.audit.verdicts), strict=True))
        columns["notes"] = replace(columns["notes"], title=str(self.audit.words["notes"]))
        columns["department"] = Column(_("Department"), 12, list(Department.objects.values_list("name", flat=True)))
        if self.audit.raises_findings:
            columns["grade"] = Column(_("Grade"), 8, [str(label) for label in Finding.Grade.labels])
            columns["finding"] = Column(_("Finding no."), 14)
        columns["evidence"] = Column(_("Evidence"), 22)
        if any(line.item.hint for line in self.lines):
            columns["question"] = replace(columns["question"], width=45)  # so that it still prints on A4
            columns["hint"] = Column(pgettext("column", "For reference"), 24)
        columns["row_id"] = Column(_("Row ID"), 10, hidden=True)
        columns["version"] = Column(pgettext("column", "Version"), 10, hidden=True)
        return columns

    def _evidence_url(self, line: Line, paths: Mapping[int, str] | None) -> str:
        """A cell holds one link: to the row's only file, or to where all of them are."""
        first, alone = line.files[0], len(line.files) == 1
        if paths is not None:
            return paths[first.pk] if alone else paths[first.pk].rpartition("/")[0]
        return self.site + (first if alone else line.item).get_absolute_url()

    def workbook(self, paths: Mapping[int, str] | None = None) -> bytes:
        """The checklist, and a sheet with a link to each piece of evidence."""
        columns = [
            Column(_("Row in the checklist"), 12),
            Column(pgettext("checklist", "Clause"), 12),
            Column(_("Department"), 14),
            Column(_("File name"), 40),
            Column(_("Caption"), 40),
            Column(_("Date of the evidence"), 14),
            Column("SHA-256", 68),
        ]
        rows: list[list[Value]] = []
        for number, line in enumerate(self.lines, 2):
            for file in line.files:
                url = paths[file.pk] if paths else self.site + reverse("evidence:download", args=[file.pk])
                place = [str(number), line.item.reference, str(line.department or "")]
                rows.append([*place, CellLink(file.filename, url), file.caption, file.dated, file.sha256])
        return write_xlsx([self.checklist(paths), *([Sheet(_("Evidence"), columns, rows)] if rows else [])])

    def archive(self, name: str) -> Archive:
        """Each row's evidence is in a folder named by its row in the workbook."""
        archive, paths = Archive(), dict[int, str]()
        digits = len(str(len(self.lines) + 1))
        for number, line in enumerate(self.lines, 2):
            folder = f"{number:0{digits}} {line.item.reference[:20]} {line.department or ''}"
            paths |= {file.pk: archive.add_evidence(file, _("Evidence"), folder) for file in line.files}
        archive.add(self.workbook(paths), f"{name}.xlsx")
        return archive
