from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from audits.accounts.forms import OwnPasswordField
from audits.accounts.models import Request, User
from audits.campaigns import programme
from audits.campaigns.models import Audit, Finding
from audits.common.errors import require
from audits.common.forms import ModelForm
from audits.common.pages import page_of
from audits.jobs import queue
from audits.portal.dashboard import Dashboard
from audits.portal.example import company, removal
from audits.portal.models import Token
from audits.portal.tasks import build_example
from audits.portal.todos import todos
from audits.portal.tokens import issue_token, revoke_token

TODOS_A_PAGE = 12


class TokenForm(ModelForm):
    class Meta:
        model = Token
        fields = ["name"]

    def __init__(self, user: User, data: Any = None) -> None:
        super().__init__(data)
        self.fields["password"] = OwnPasswordField(user)


def home(request: Request) -> HttpResponse:
    user, is_new = request.user, not (Audit.objects.exists() or Finding.objects.exists())
    context = {"page": page_of(request, todos(user), TODOS_A_PAGE), "is_new": is_new, "has_example": company.exists()}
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


@require_POST
def add_example(request: Request) -> HttpResponse:
    require(request.user.is_admin)
    company.check_absent()
    return redirect(queue.enqueue(build_example, request.user))


@require_POST
def remove_example(request: Request) -> HttpResponse:
    require(request.user.is_admin)
    messages.success(request, removal.outcome(removal.remove()))
    return redirect("portal:home")


def tokens(request: Request) -> HttpResponse:
    form = TokenForm(request.user, request.POST if request.method == "POST" else None)
    secret = issue_token(request.user, form.cleaned_data["name"]) if form.is_valid() else ""
    context = {"form": TokenForm(request.user) if secret else form, "secret": secret, "submit": _("Make a token")}
    return render(request, "portal/tokens.html", context)


@require_POST
def revoke(request: Request, pk: int) -> HttpResponse:
    revoke_token(get_object_or_404(request.user.tokens, pk=pk))
    return redirect("portal:tokens")
