from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from audits.accounts.models import Request
from audits.common.errors import Refusal
from audits.common.pages import page_of
from audits.imports import flow
from audits.imports.importer import Importer
from audits.imports.layouts import LayoutForm, field_titles
from audits.imports.models import Upload
from audits.imports.plan import LEAVE_OUT, Plan, RowState
from audits.office.errors import MissingColumn
from audits.office.tables import Layout, SheetTable

QUESTIONS_SHOWN = 50
ASIDES_SHOWN = 100


def upload_page(request: Request, importer: Importer) -> HttpResponse:
    """The first step, for a room to show at an address of its own."""
    error = None
    if request.method == "POST":
        try:
            if "file" not in request.FILES:
                raise Refusal(_("Choose a file first."))
            return redirect(flow.start(importer, request.FILES.getlist("file")[0]))
        except Refusal as refusal:
            error = refusal
    waiting = flow.waiting(importer)
    return render(request, "imports/upload.html", {"importer": importer, "error": error, "waiting": waiting})


def _own(request: Request, pk: int) -> tuple[Upload, Importer]:
    upload = get_object_or_404(Upload.objects.visible_to(request.user), pk=pk)
    return upload, flow.importer_of(upload, request.user)


def columns(request: Request, pk: int, number: int) -> HttpResponse:
    upload, importer = _own(request, pk)
    grids = flow.grids_of(upload)
    if not 1 <= number <= len(grids):
        raise Http404
    grid, error = grids[number - 1], None
    try:
        tables = flow.tables_of(upload, importer)
    except MissingColumn as missing:
        tables, error = [], missing
    table = next((table for table in tables if table.sheet == grid.name), None)
    layout = flow.layouts_of(upload).get(grid.name, Layout())
    form = LayoutForm(request.POST or None, importer, grid, table, layout)
    if "leave_out" in request.POST or form.is_valid():
        flow.lay_out(upload, grid.name, Layout(columns={}) if "leave_out" in request.POST else form.chosen())
        return redirect(request.path if "stay" in request.POST else upload)
    context = {"upload": upload, "importer": importer, "form": form, "error": error, "table": table}
    return render(request, "imports/columns.html", context | {"sheets": [each.name for each in grids]})


def preview(request: Request, pk: int) -> HttpResponse:
    upload, importer = _own(request, pk)
    if request.method == "POST":
        return _answer(request, upload, importer)
    try:
        tables = flow.tables_of(upload, importer)
    except MissingColumn:
        names = [grid.name for grid in flow.grids_of(upload)]
        wanted = [name for name, layout in flow.layouts_of(upload).items() if layout.columns != {}]
        return redirect("imports:columns", pk, names.index(wanted[-1]) + 1 if wanted else 1)
    context = {"upload": upload, "importer": importer, "sheets": _sheets(upload, importer, tables)}
    context["asides"] = [(table.sheet, aside) for table in tables for aside in table.asides][:ASIDES_SHOWN]
    try:
        context |= _shown(request, flow.plan_of(upload, importer, tables))
    except Refusal as refusal:
        context["error"] = refusal
    return render(request, "imports/preview.html", context)


def _sheets(upload: Upload, importer: Importer, tables: list[SheetTable]) -> list[tuple[str, list]]:
    """Each sheet's tables, and what each of their columns was taken for."""
    titles = field_titles(importer)
    sheets: dict[str, list] = {grid.name: [] for grid in flow.grids_of(upload)}
    for table in tables:
        taken = [(title, titles.get(table.mapping.get(column, ""))) for column, title in table.titles.items()]
        sheets[table.sheet].append([pair for pair in taken if any(pair)])
    return list(sheets.items())


def _shown(request: Request, plan: Plan) -> dict[str, Any]:
    counts, state = plan.counts(), request.GET.get("state")
    asked = [each for each in plan.questions.values() if not all(entry.is_ticked_out for entry in each.entries)]
    waiting = [
        each for each in asked if each.is_open and any(entry.state != RowState.LEFT_OUT for entry in each.entries)
    ]
    answered = [each for each in asked if not each.is_open]
    entries = plan.having(state) if state in RowState.values else plan.having(*set(RowState) - {RowState.UNCHANGED})
    page = page_of(
        request, sorted(entries, key=lambda entry: entry.state not in (RowState.UNSETTLED, RowState.CONFLICT))
    )
    # Every answer can be changed: those past the first show when their rows do.
    nearby = {question.key for entry in page for question in entry.questions}
    return {
        "plan": plan,
        "figures": [(each, counts[each]) for each in RowState if counts[each]],
        "state": state,
        "waiting": waiting[:QUESTIONS_SHOWN],
        "further": max(0, len(waiting) - QUESTIONS_SHOWN),
        "answered": [each for index, each in enumerate(answered) if index < QUESTIONS_SHOWN or each.key in nearby],
        "written": counts[RowState.NEW] + counts[RowState.CHANGED],
        "page": page,
    }


def _answer(request: Request, upload: Upload, importer: Importer) -> HttpResponse:
    posted = request.POST
    ticked = set(posted.getlist("leave_out")) - upload.answers.keys()
    answers = {key: posted.get(key, "").replace("\0", "").strip() for key in posted.getlist("shown")}
    answers |= dict.fromkeys(posted.getlist("leave_out"), LEAVE_OUT)
    flow.settle(upload, {key: answer for key, answer in answers.items() if key.isalnum()})
    try:
        if "leave_out_rest" in posted:
            plan = flow.plan_of(upload, importer, flow.tables_of(upload, importer))
            flow.settle(upload, {entry.key: LEAVE_OUT for entry in plan.having(RowState.UNSETTLED, RowState.CONFLICT)})
        elif "apply" in posted:
            counts = flow.apply(upload, importer, posted["apply"], ticked).counts()
            figures = {
                "new": counts[RowState.NEW],
                "changed": counts[RowState.CHANGED],
                "out": counts[RowState.LEFT_OUT],
            }
            done = _("Imported: %(new)s new, %(changed)s changed, %(out)s left out.") % figures
            messages.success(request, f"{done} {importer.aftermath}".strip())
            return redirect(importer.back)
    except Refusal as refusal:
        messages.error(request, _("Nothing was imported. %(cause)s") % {"cause": refusal})
    return redirect(request.get_full_path())


@require_POST
def discard(request: Request, pk: int) -> HttpResponse:
    upload, importer = _own(request, pk)
    flow.discard(upload)
    return redirect(importer.back)
