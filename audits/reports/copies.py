from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.utils.translation import gettext as _

from audits.accounts.models import Department
from audits.common.pages import safe_filename
from audits.reports import frame
from audits.reports.layout import Data, Table, unrolled
from audits.reports.models import Template, paper_language
from audits.reports.page import Page
from audits.reports.registry import PrintedForm
from audits.reports.values import Excerpt, plain
from audits.reports.word import package, templates

MOST_ROWS_SHOWN = 20


@dataclass(frozen=True)
class Copy:
    """A form filled from a record as it is now, in the active language."""

    form: PrintedForm
    record: Any
    department: Department | None = None
    blank: bool = False
    abridged: bool = False  # for the screen only
    issue: int = 0  # the number under which it is being issued

    @cached_property
    def data(self) -> Data:
        options: dict[str, Any] = {"department": self.department} if self.form.departments else {}
        options |= {"blank": self.blank} if self.form.can_be_blank else {}
        options |= {"most": MOST_ROWS_SHOWN if self.abridged else None} if self.form.can_be_abridged else {}
        return {**frame.frame_data(self.form), "status": self._status, **self.form.data(self.record, **options)}

    @property
    def filename(self) -> str:
        name = f"{self.data['title']} {plain(self.data['subject'])}"
        marked = frame.with_status(name, _("(blank)") if self.blank else self._status)
        return safe_filename(" ".join(marked.split()) + ".docx")

    @property
    def leaves_rows_out(self) -> bool:
        tables = (own[each.field.key] for each, own in unrolled(self.form.layout, self.data) if isinstance(each, Table))
        return any(isinstance(rows, Excerpt) for rows in tables)

    def word(self) -> bytes:
        return word_files([self])[0]

    def html(self) -> str:
        blocks = unrolled(self.form.layout, self.data)
        return Page(self_contained=bool(self.issue)).article(blocks, self.data, self.form.landscape)

    @property
    def _status(self) -> str:
        if self.issue:
            return _("(issue %(number)s)") % {"number": self.issue}
        return _("(draft)") if self.form.frozen and not self.form.frozen(self.record) else ""


def word_files(copies: Sequence[Copy]) -> list[bytes]:
    """Copies of one form, from the firm's own template if it has one."""
    if not copies:
        return []
    form = copies[0].form
    if own := Template.objects.filter(setting__key=form.key, language=paper_language()).first():
        with own.file.open("rb") as file:
            return templates.filled(form, file.read(), [copy.data for copy in copies])
    return [package.document(unrolled(form.layout, copy.data), copy.data, form.landscape) for copy in copies]
