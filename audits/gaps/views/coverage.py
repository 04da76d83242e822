from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render, resolve_url
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django.views.decorators.vary import vary_on_headers
from django_htmx.http import HttpResponseClientRefresh

from audits.accounts.models import Request
from audits.common.errors import require
from audits.common.pages import download, form_page, page_of
from audits.documents.finder import Hits
from audits.documents.forms import SearchForm
from audits.documents.models import Document
from audits.gaps import coverage, matches
from audits.gaps.coverage import State, coverage_of
from audits.gaps.demands import demands
from audits.gaps.exports import coverage_sheets
from audits.gaps.forms import ConfirmationForm, CoverageFilters
from audits.gaps.matching.terms import marked
from audits.gaps.matrix import matrix_of
from audits.gaps.models import Confirmation
from audits.gaps.offers import offers
from audits.jobs import queue
from audits.office.writer import write_xlsx
from audits.standards.models import Clause, Standard
from audits.standards.tree import with_parents

FOUND = 8
REQUIREMENTS_A_PAGE = 40  # all of ISO 14001
LACKING_FIRST = [State.MISSING, State.NOTHING, State.PARTLY, State.RECHECK, State.PROPOSED, State.COVERED]


def _context(request: Request, pk: int) -> dict[str, Any]:
    require(request.user.sees_everything)
    standard = get_object_or_404(Standard, pk=pk)
    return {"standard": standard, "matching": matches.request(standard), "has_documents": Document.objects.exists()}


def _clauses(ids: Sequence[int]) -> list[Clause]:
    return list(with_parents(ids).values())


def requirements(request: Request, pk: int) -> HttpResponse:
    context = _context(request, pk)
    ids = context["matching"].requirements
    if request.GET.get("format") == "xlsx":
        sheets = coverage_sheets(context["standard"], coverage_of(_clauses(ids)))
        return download(write_xlsx(sheets), f"{context['standard']} {sheets[0].name}.xlsx")
    states, wanted = coverage.states(ids), CoverageFilters(request.GET).chosen.get("state")
    page = page_of(request, [each for each in ids if wanted in (None, states[each])], REQUIREMENTS_A_PAGE)
    rows = [
        (each, each.matches and marked(each.matches[0].passage[:140], each.matches[0].shared))
        for each in coverage_of(_clauses(list(page)), states, most=1)
    ]
    counts = Counter(states.values())
    tiles = [(each, counts[each]) for each in State]
    context |= {"page": page, "rows": rows, "wanted": wanted, "waiting": tiles[:3], "judged": tiles[3:]}
    return render(request, "gaps/requirements.html", context)


def matrix(request: Request, pk: int) -> HttpResponse:
    context = _context(request, pk)
    page = page_of(request, context["matching"].requirements, REQUIREMENTS_A_PAGE)
    documents, lines = matrix_of(coverage_of(_clauses(list(page))))
    return render(request, "gaps/matrix.html", context | {"page": page, "documents": documents, "lines": lines})


def demanded(request: Request, pk: int) -> HttpResponse:
    context = _context(request, pk)
    clauses = Clause.objects.filter(pk__in=context["matching"].requirements).values_list("pk", "number", "body")
    asks = {pk: kinds for pk, number, body in clauses if (kinds := demands(context["standard"], number, body))}
    states = coverage.states(asks)
    page = page_of(request, sorted(asks, key=lambda each: LACKING_FIRST.index(states[each])))
    shown = {each.clause.pk: each for each in coverage_of(_clauses(list(page)), states, most=2)}
    rows = [(shown[each], asks[each]) for each in page]
    lacking = sum(state in (State.MISSING, State.NOTHING) for state in states.values())
    return render(request, "gaps/demanded.html", context | {"page": page, "rows": rows, "lacking": lacking})


def progress(request: Request, pk: int) -> HttpResponse:
    matching = _context(request, pk)["matching"]
    return HttpResponse(status=204) if matching.is_behind and matching.job.is_active else HttpResponseClientRefresh()


@require_POST
def retry(request: Request, pk: int) -> HttpResponse:
    require(request.user.can_audit)
    if job := _context(request, pk)["matching"].job:
        queue.retry(job)
    return redirect("gaps:requirements", pk)


@vary_on_headers("HX-Request")
def clause(request: Request, pk: int) -> HttpResponse:
    require(request.user.can_audit if request.method == "POST" else request.user.sees_everything)
    asked = get_object_or_404(Clause, pk=pk)
    if request.htmx:
        found = Hits(SearchForm(request.GET).chosen.get("q", ""))[:FOUND]
        return render(request, "gaps/clause.html#found", {"found": found, "searched": True})
    context = _context(request, asked.standard_id)
    [state], ids = coverage_of([asked]), context["matching"].requirements
    following = ids[ids.index(pk) + 1 :][:1] if pk in ids else []
    back = resolve_url("gaps:requirements", asked.standard_id)

    def save(**values: Any) -> str:
        coverage.confirm(asked, request.user, **values)
        return resolve_url("gaps:clause", *following) if following else back

    said = Confirmation.objects.filter(clause=asked).first()  # a withdrawn one too
    context |= {
        "recorded": said,
        "clause": asked,
        "coverage": state,
        "wording": marked(asked.body, {term for match in state.matches for term in match.shared}),
        "demands": demands(context["standard"], asked.number, asked.body),
        "offers": offers(state, request.POST.getlist("sections") if request.method == "POST" else None),
        "statuses": [(each, *coverage.LOOKS[each]) for each in Confirmation.Status],
        "following": following,
    }
    form = partial(
        ConfirmationForm, initial={"note": said.note if said else "", "version": said.version if said else 0}
    )
    done = _("Confirmed: %(clause)s") % {"clause": state.name}  # the page that follows is another clause's
    return form_page(
        request, form, save, title=asked, back=back, done=done, template="gaps/clause.html", context=context
    )


@require_POST
def withdraw(request: Request, pk: int) -> HttpResponse:
    coverage.withdraw(get_object_or_404(Confirmation, clause=pk), request.user)
    return redirect("gaps:clause", pk)
