from functools import partial
from typing import Any

from django.db.models import prefetch_related_objects
from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render, resolve_url
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from audits.accounts.models import Request, User
from audits.campaigns.forms.audits import ReasonForm
from audits.common.errors import require
from audits.common.pages import form_page, page_of, seen_version
from audits.reports.page import PageWriter
from audits.reports.views.approval import approve_as_seen
from audits.reviews import compiling, forms, printed_forms, workflow
from audits.reviews.compiling.base import BEFORE
from audits.reviews.compiling.listings import listing_rows
from audits.reviews.input_layout import FIGURES, TABLES, layout_data
from audits.reviews.models import Input, Review

REVIEWS_ON_A_PAGE = 10
RECORDS_ON_A_PAGE = 20


def _visible(request: Request, pk: int) -> Review:
    return get_object_or_404(Review.objects.visible_to(request.user).select_related("chair"), pk=pk)


def _to_change(request: Request, pk: int) -> Review:
    """For someone who leads it. If it was approved meanwhile, saving refuses, and the form keeps what was typed."""
    review = _visible(request, pk)
    require(review.may_lead(request.user))
    if request.method != "POST":
        review.check_open()
    return review


def _visible_input(request: Request, pk: int) -> Input:
    return get_object_or_404(Input.objects.visible_to(request.user).select_related("review", "owner"), pk=pk)


def index(request: Request) -> HttpResponse:
    filters = forms.ReviewFilters(request.GET)
    reviews = Review.objects.visible_to(request.user).filter(**filters.chosen).select_related("chair")
    page = page_of(request, reviews, REVIEWS_ON_A_PAGE)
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
    inputs_done = sum(is_answered for _part, is_answered in inputs)
    outputs_done = sum(bool(text.strip()) for _title, text in review.outputs)
    present = review.present()
    may_change = review.may_lead(user) and not review.is_approved
    decisions = review.actions.select_related("owner")
    own_decisions = list(decisions.visible_to(user))
    context = {
        "review": review,
        "may_read": review.may_read(user),
        "may_change": may_change,
        "present": present,
        "inputs": inputs,
        "inputs_done": inputs_done,
        "outputs_done": outputs_done,
        "is_complete": present and inputs_done == len(inputs) and outputs_done == len(review.outputs),
        "is_held": review.held_on <= timezone.localdate(),
        "actions": own_decisions,
    }
    if may_change:
        context["unfinished"] = compiling.unfinished_audits(review)
        context["held_since"] = [audit for part in parts for audit in compiling.audits_held_since(part)]
    if review.may_read(user):
        # A chair who is a department member reads other departments' decisions, but cannot open them.
        context["other_actions"] = decisions.exclude(pk__in=[each.pk for each in own_decisions])
    return render(request, "reviews/detail.html", context)


def archive(request: Request, pk: int) -> StreamingHttpResponse:
    review = _visible(request, pk)
    require(review.may_read(request.user))
    name = _("%(review)s forms and evidence") % {"review": review}
    return printed_forms.bundle(review, request.user).download(f"{name}.zip")


def edit(request: Request, pk: int) -> HttpResponse:
    review = _to_change(request, pk)
    require(request.user.can_manage)
    save = partial(workflow.edit_plan, review, request.user)
    title = _("Edit the plan")
    return form_page(request, forms.PlanForm, save, instance=review, title=title, back=review, delete="reviews:delete")


@require_POST
def delete(request: Request, pk: int) -> HttpResponse:
    workflow.delete_review(_visible(request, pk), request.user, version=seen_version(request))
    return redirect("reviews:index")


def assign(request: Request, pk: int) -> HttpResponse:
    review = _to_change(request, pk)
    save = partial(workflow.assign_inputs, review, request.user)
    intro = _("Inputs 2, 5, 11, 12 and 13 need a person. The others come from the records, if there are any.")
    title = _("Assign the inputs")
    return form_page(
        request, forms.AssignmentForm, save, review=review, title=title, back=review, context={"intro": intro}
    )


def meeting(request: Request, pk: int) -> HttpResponse:
    review = _to_change(request, pk)
    save = partial(workflow.record_meeting, review, request.user)
    intro = _("Write what the meeting concluded. Where nothing is needed, say so and why.")
    title = _("Minutes and outputs")
    return form_page(
        request, forms.MeetingForm, save, instance=review, title=title, back=review, context={"intro": intro}
    )


def decide(request: Request, pk: int) -> HttpResponse:
    review = _to_change(request, pk)

    def save(**values: Any) -> None:
        workflow.decide(review, request.user, **values)

    intro = _("A decision becomes an action, and comes back as the next review’s first input.")
    return form_page(
        request, forms.DecisionForm, save, title=_("Add a decision"), back=review, context={"intro": intro}
    )


@require_POST
def approve(request: Request, pk: int) -> HttpResponse:
    return approve_as_seen(request, _visible(request, pk))


def reopen(request: Request, pk: int) -> HttpResponse:
    review = _visible(request, pk)
    require(request.user.can_manage)
    intro = _("Its figures will follow the records again. The report as issued is kept.")
    save = partial(workflow.reopen, review, request.user)
    return form_page(
        request, ReasonForm, save, acts_on=review, title=_("Reopen"), back=review, context={"intro": intro}
    )


def one_input(request: Request, pk: int) -> HttpResponse:
    part, user = _visible_input(request, pk), request.user
    review = part.review
    visible_inputs = review.inputs.visible_to(user).only("review")
    previous, following = visible_inputs.filter(pk__lt=pk).last(), visible_inputs.filter(pk__gt=pk).first()
    context: dict[str, object] = {"part": part, "review": review, "previous": previous, "next": following}
    if review.may_read(user):
        context |= _compiled_context(part, user)
    if request.method != "POST" and (review.is_approved or not part.may_write(user)):
        return render(request, "reviews/input.html", context)
    require(part.may_write(user))

    def save(**values: Any) -> Input | Review:
        workflow.write_input(part, user, **values)
        neighbour = previous if "previous" in request.POST else following
        return neighbour or review

    if following:
        context["submit"] = _("Save and go to the next")
    return form_page(
        request,
        forms.InputForm,
        save,
        instance=part,
        title=str(part),
        back=review,
        template="reviews/input.html",
        context=context,
    )


def _compiled_context(part: Input, reader: User) -> dict[str, object]:
    data = layout_data(part, compiling.summary_of(part), reader)
    filled_tables = [table for table in (FIGURES, *TABLES) if data[table.field.key]]
    return {
        "compiled": data,
        "tables": [(table.field.label, PageWriter().table(table, data)) for table in filled_tables],
        "needs_words": part.topic in compiling.COMPILERS and not compiling.is_answered(part),
        "held_since": [] if part.frozen else compiling.audits_held_since(part),
    }


def records(request: Request, pk: int, key: str) -> HttpResponse:
    """The list of what one figure counts."""
    part = _visible_input(request, pk)
    require(part.review.may_read(request.user))
    figure_key, is_before = key.removesuffix(BEFORE), key.endswith(BEFORE)
    if part.frozen:
        page = page_of(request, get_object_or_404(part.listings, key=key).rows, RECORDS_ON_A_PAGE)
        labels = {figure["key"]: figure["label"] for figure in compiling.summary_of(part)["figures"]}
        label, rows = labels[figure_key], list(page)
    else:
        compiler = compiling.compiler_for(part)
        if compiler is None:
            raise Http404
        counted = (compiler.period_before if is_before else compiler.this_period).get(figure_key)
        if counted is None:
            raise Http404
        page = page_of(request, counted.ids, RECORDS_ON_A_PAGE)
        label, rows = str(counted.label), listing_rows(counted.model, list(page))
    context = {"part": part, "label": label, "is_before": is_before, "page": page, "rows": rows}
    return render(request, "reviews/records.html", context)
