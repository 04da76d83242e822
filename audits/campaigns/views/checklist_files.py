from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.utils.translation import gettext as _

from audits.accounts.models import Request
from audits.campaigns.checklist_files.export import ChecklistExport
from audits.campaigns.checklist_files.importing.importer import ChecklistImporter
from audits.campaigns.checklist_files.stored_rows import sole_department, stored_rows
from audits.campaigns.forms.checklist import RowFilters
from audits.campaigns.views.getters import visible_audit
from audits.common.pages import download, site_url
from audits.imports.views import upload_page
from audits.office.writer import write_csv


def export(request: Request, pk: int) -> HttpResponseBase:
    """The rows that the checklist page shows with the same filters."""
    audit = visible_audit(request, pk)
    filters = RowFilters(request.GET, audit, request.user)
    rows = stored_rows(audit, filters.items().defer("requirement"))
    files = ChecklistExport(audit, rows, site_url(request))
    department = sole_department(row.department for row in rows) if filters.chosen else None
    name = " ".join(filter(None, [audit.title[:60], str(department or ""), _("Checklist")]))
    match request.GET.get("format"):
        case "csv":
            return download(write_csv(files.checklist()), f"{name}.csv")
        case "zip":
            return files.archive(name).download(f"{name}.zip")
    return download(files.workbook(), f"{name}.xlsx")


def upload(request: Request, pk: int) -> HttpResponse:
    return upload_page(request, ChecklistImporter(request.user, pk))
