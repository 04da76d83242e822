from django.http import HttpRequest, HttpResponse

from audits.common.pages import download
from audits.office.writer import Sheet, write_csv, write_xlsx


def sheet_download(request: HttpRequest, sheet: Sheet, name: str) -> HttpResponse:
    """The sheet as xlsx, or as CSV for `?format=csv`."""
    if request.GET.get("format") == "csv":
        return download(write_csv(sheet), f"{name}.csv")
    return download(write_xlsx([sheet]), f"{name}.xlsx")
