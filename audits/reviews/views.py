from functools import partial
from typing import Any

from django.db.models import prefetch_related_objects
from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render, resolve_url
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from audits.accounts.models import Request
from audits.campaigns.forms.audits import ReasonForm
from audits.common.errors import require
from audits.common.pages import form_page, page_of
from audits.reports.page import Page
from audits.reviews import compiling, forms, printed_forms, workflow
from audits.reviews.compiling.source import rows_of
from audits.reviews.models import Input, Review
from audits.reviews.tables import FIGURES, TABLES, compiled

LISTED = 20  # on a page


def _visible(request: Request, pk: int) -> Review:
    return get_object_or_404(Review.objects.visible_to(request.user).select_related("chair"), pk=pk)


def _led(request: Request, pk: int) -> Review:
    review = _visible(request, pk)
    require(review.may_lead(request.user))
    review.check_open()
    return review


def _visible_input(request: Request, pk: int) -> Input:
    return get_object_or_404(Input.objects.visible_to(request.user).select_related("review", "owner"), pk=pk)


def index(request: Request) -> HttpResponse:
    filters = forms.ReviewFilters(request.GET)
    reviews = Review.objects.visible_to(request.user).filter(**filters.chosen).select_related("chair")
    page = page_of(request, reviews.only("title", "state", "starts_on", "ends_on", "held_on", "chair__name"), 10)
    return render(request, "reviews/index.html", {"filters": filters, "page": page})


def new(request: Request) -> HttpResponse:
    require(request.user.can_manage)

    def save(**plan: Any) -> str:
        return resolve_url("reviews:assign", workflow.plan_review(request.user, **plan).pk)

    return form_page(request, forms.PlanForm, save, title=_("Plan a review"), back="reviews:index")


def detail(request: Request, pk: int) -> HttpResponse:
    review, user = _visible(request, pk), request.user
    prefetch_related_objects([review], "attendees", "absent")
    parts = review.inputs.visible_to(user).select_related("owner").defer("frozen")
    inputs = [(part, compiling.is_answered(part)) for part in parts]
    done = {
        "inputs": sum(answered for _part, answered in inputs),
        "outputs": sum(bool(text.strip()) for _title, text in review.outputs),
    }
    leads = review.may_lead(user) and not review.is_approved
    attended = not leads or bool(review.present())
    decisions = review.actions.select_related("owner")
    own = list(decisions.visible_to(user))
    context = {
        "review": review,
        "reads": review.may_read(user),
        "leads": leads,
        "present": review.present(),
        "attended": attended,
        "unfinished": compiling.unfinished_audits(review) if leads else (),
        "inputs": inputs,
        "done": done,
        "complete": attended and done == {"inputs": len(inputs), "outputs": len(review.outputs)},
        "is_held": review.held_on <= timezone.localdate(),
        "actions": own,
        # A chair who is a department member reads other departments' decisions, but cannot open them.
        "other_actions": decisions.exclude(pk__in=[each.pk for each in own]) if review.may_read(user) else (),
    }
    return render(request, "reviews/detail.html", context)


def archive(request: Request, pk: int) -> StreamingHttpResponse:
    review = _visible(request, pk)
    require(review.may_read(request.user))
    return printed_forms.bundle(review, request.user).download(f"{review}.zip")


def edit(request: Request, pk: int) -> HttpResponse:
    require(request.user.can_manage)
    review = _led(request, pk)
    save = partial(workflow.edit_plan, review, request.user)
    title = _("Edit the plan")
    return form_page(request, forms.PlanForm, save, instance=review, title=title, back=review, delete="reviews:delete")


@require_POST
def delete(request: Request, pk: int) -> HttpResponse:
    workflow.delete_review(_visible(request, pk), request.user)
    return redirect("reviews:index")


def assign(request: Request, pk: int) -> HttpResponse:
    review = _led(request, pk)
    save = partial(workflow.assign_inputs, review, request.user)
    intro = _("Inputs 2, 5, 11, 12 and 13 need a person. The others come from the records, if there are any.")
    title = _("Assign the inputs")
    return form_page(
        request, forms.AssignmentForm, save, review=review, title=title, back=review, context={"intro": intro}
    )


def meeting(request: Request, pk: int) -> HttpResponse:
    review = _led(request, pk)
    save = partial(workflow.record_meeting, review, request.user)
    intro = _("Write what the meeting concluded. Where nothing is needed, say so and why.")
    title = _("Minutes and outputs")
    return form_page(
        request, forms.MeetingForm, save, instance=review, title=title, back=review, context={"intro": intro}
    )


def decide(request: Request, pk: int) -> HttpResponse:
    review = _led(request, pk)

    def save(**values: Any) -> None:
        workflow.decide(review, request.user, **values)

    intro = _("A decision becomes an action, and comes back as the next review’s first input.")
    return form_page(
        request, forms.DecisionForm, save, title=_("Add a decision"), back=review, context={"intro": intro}
    )


@require_POST
def approve(request: Request, pk: int) -> HttpResponse:
    return redirect(workflow.approve(_visible(request, pk), request.user))


def reopen(request: Request, pk: int) -> HttpResponse:
    require(request.user.can_manage)
    review = _visible(request, pk)
    intro = _("Its figures will follow the records again. The report as issued is kept.")
    save = partial(workflow.reopen, review, request.user)
    return form_page(request, ReasonForm, save, title=_("Reopen"), back=review, context={"intro": intro})


def one_input(request: Request, pk: int) -> HttpResponse:
    part, user = _visible_input(request, pk), request.user
    review, neighbours = part.review, list(part.review.inputs.visible_to(user).only("review"))
    context: dict[str, Any] = {
        "part": part,
        "review": review,
        "previous": next((each for each in reversed(neighbours) if each.pk < pk), None),
        "next": next((each for each in neighbours if each.pk > pk), None),
    }
    if review.may_read(user):
        context["compiled"] = shown = compiled(part, compiling.digest(part), user)
        tables = (table for table in (FIGURES, *TABLES) if shown[table.field.key])
        context["tables"] = [(table.field.label, Page().table(table, shown)) for table in tables]
        context["needs_words"] = part.topic in compiling.SOURCES and not compiling.is_answered(part)
    if request.method == "GET" and (review.is_approved or not part.may_write(user)):
        return render(request, "reviews/input.html", context)
    part.check_may_edit(user)

    def save(**values: Any) -> Any:
        workflow.write_input(part, user, **values)
        return context["next"] or review

    context["submit"] = context["next"] and _("Save and go to the next")
    page: dict[str, Any] = {"title": str(part), "back": review, "template": "reviews/input.html", "context": context}
    return form_page(request, forms.InputForm, save, instance=part, **page)


def records(request: Request, pk: int, key: str) -> HttpResponse:
    """What one figure counts."""
    part = _visible_input(request, pk)
    require(part.review.may_read(request.user))
    if part.frozen:
        page = page_of(request, get_object_or_404(part.listings, key=key).rows, LISTED)
        labels = {each["key"]: each["label"] for each in compiling.digest(part)["figures"]}
        label, rows = labels[key.removesuffix("-before")], list(page)
    elif (source := compiling.source_of(part)) and (count := source.now.get(key) or source.counts.get(key)):
        page = page_of(request, count.ids, LISTED)
        label, rows = count.label, rows_of(count.model, list(page))
    else:
        raise Http404
    context = {"part": part, "label": label, "is_before": key.endswith("-before"), "page": page, "rows": rows}
    return render(request, "reviews/records.html", context)
