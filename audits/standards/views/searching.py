from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.vary import vary_on_headers

from audits.accounts.models import Request
from audits.common.pages import page_of
from audits.standards.finder import Hits
from audits.standards.forms import ClauseSearchForm
from audits.standards.models import Standard

HITS_A_PAGE = 20
SUGGESTIONS = 12


@vary_on_headers("HX-Request")
def search(request: Request) -> HttpResponse:
    context = hits_context(request)
    if request.htmx:
        return render(request, "standards/search.html#hits", context)
    return render(request, "standards/search.html", context | {"standards": Standard.objects.values_list("pk", "code")})


def hits_context(request: Request) -> dict[str, object]:
    """What `standards/search.html#hits` needs."""
    asked = ClauseSearchForm(request.GET).chosen
    query = request.GET.get("q", "")
    within = (asked.get("standard"), asked.get("scope", ""))
    hits = Hits(query, *within)
    context = {
        "query": query,
        "asked": asked,
        "page": page_of(request, hits, HITS_A_PAGE),
        "loose": hits.matches.is_loose,
    }
    if len(hits) < HITS_A_PAGE and (apart := hits.matches.query.taken_apart()):
        context |= {"apart": apart, "wider": len(Hits(apart, *within))}
    return context


def suggest(request: Request) -> HttpResponse:
    """The choices of a clause picker."""
    standard = ClauseSearchForm(request.GET).chosen.get("standard")
    hits = Hits(request.GET.get("clause-search", ""), standard)[:SUGGESTIONS]
    return render(request, "standards/suggestions.html", {"clauses": [hit.clause for hit in hits]})
