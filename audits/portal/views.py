from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from audits.accounts.models import Request
from audits.campaigns import programme
from audits.campaigns.models import Audit, Finding
from audits.common.pages import page_of
from audits.portal.dashboard import Dashboard
from audits.portal.todos import todos

TODOS_A_PAGE = 12


def home(request: Request) -> HttpResponse:
    user, is_new = request.user, not (Audit.objects.exists() or Finding.objects.exists())
    context = {"page": page_of(request, todos(user), TODOS_A_PAGE), "is_new": is_new}
    context["has_list"] = bool(context["page"]) or (user.can_write and not (is_new and user.can_audit))
    if user.sees_everything and not is_new:
        asked = request.GET.get("year", "")
        year = int(asked) if len(asked) == 4 and asked.isdecimal() and int(asked) else None
        programme_year = year or timezone.localdate().year
        progress = programme.progress(programme_year)
        context |= {
            "dashboard": Dashboard(user, year),
            "year": year,
            "programme_year": programme_year,
            "planned": sum(len(each.planned) for each in progress),
            "audited": sum(each.done for each in progress),
        }
    return render(request, "portal/home.html", context)
