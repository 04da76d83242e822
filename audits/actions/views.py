from functools import partial
from typing import Any

from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from audits.accounts.models import Request
from audits.actions import forms, workflow
from audits.actions.models import Action
from audits.common.errors import require
from audits.common.pages import form_page, page_of


def visible_action(request: Request, pk: int) -> Action:
    return get_object_or_404(Action.objects.visible_to(request.user), pk=pk)


def index(request: Request) -> HttpResponse:
    filters = forms.ActionFilters(request.GET)
    chosen = filters.chosen
    actions = Action.objects.visible_to(request.user).filter(description__icontains=chosen.pop("q", ""))
    if chosen.pop("overdue", False):
        actions = actions.overdue()
    unfinished_first = actions.filter(**chosen).order_by(F("verified_on").desc(nulls_first=True), "due", "id")
    page = page_of(request, unfinished_first.select_related("owner"))
    return render(request, "actions/index.html", {"filters": filters, "page": page})


def detail(request: Request, pk: int) -> HttpResponse:
    """The action, with the form for whichever step is this person's."""
    action, user = visible_action(request, pk), request.user
    sees_origin = user.sees_everything or action.find_origin(user) is not None
    may_edit = action.state == Action.State.OPEN and action.may_edit(user)
    context: dict[str, object] = {"action": action, "sees_origin": sees_origin, "may_edit": may_edit}
    page_with_form = partial(form_page, title=_("Action"), back=action, template="actions/detail.html", context=context)
    if action.state == Action.State.OPEN and action.may_do(user):
        context["submit"] = _("Report it done")

        def report(**values: Any) -> str:
            workflow.report_done(action, user, **values)
            # A finding's next step is on its own page.
            return action.origin_url if action.verified_with_origin and sees_origin else action.get_absolute_url()

        # The form gets its own copy, because it writes what was typed into its instance.
        return page_with_form(request, forms.DoneForm, report, instance=visible_action(request, pk))
    if action.state == Action.State.DONE and action.may_verify(user):
        return page_with_form(request, forms.VerificationForm, partial(workflow.verify, action, user))
    require(request.method != "POST")
    return render(request, "actions/detail.html", context)


def edit(request: Request, pk: int) -> HttpResponse:
    action = visible_action(request, pk)
    require(action.may_edit(request.user))
    save = partial(workflow.edit, action, request.user)
    title = _("Edit the action")
    return form_page(
        request, forms.ActionForm, save, instance=action, title=title, back=action, delete="actions:delete"
    )


@require_POST
def delete(request: Request, pk: int) -> HttpResponse:
    action = visible_action(request, pk)
    workflow.delete(action, request.user)
    return redirect(action.origin_url)
