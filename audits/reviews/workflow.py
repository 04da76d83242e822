"""A review's way: planned, its inputs written, its outputs decided, approved."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.actions import workflow as actions
from audits.actions.models import Action
from audits.common import history
from audits.common.errors import Refusal, require
from audits.registers.entries import check_year
from audits.registers.periods import shifted
from audits.reports import issuing
from audits.reviews import compiling
from audits.reviews.models import Input, Listing, Review
from audits.reviews.topics import Topic

LONGEST_PERIOD = 5  # years


@transaction.atomic
def plan_review(by: User, **plan: Any) -> Review:
    """Each input goes to whoever reported it last time. Nothing that was written or decided is copied."""
    require(by.can_manage)
    review = history.create(Review(prepared_by=by), by, **plan)
    _check_plan(review)
    last = Input.objects.filter(review=review.earlier().first(), owner__in=User.objects.staff())
    owners = dict(last.values_list("topic", "owner"))
    Input.objects.bulk_create(Input(review=review, topic=topic, owner_id=owners.get(topic)) for topic in Topic.values)
    return review


def _check_plan(review: Review) -> None:
    for name in ("starts_on", "ends_on", "held_on", "inputs_due"):
        if day := getattr(review, name):
            check_year(day, name)
    if review.ends_on < review.starts_on:
        raise Refusal(_("The end must come after the start."), "ends_on")
    if review.ends_on >= shifted(review.starts_on, 12 * LONGEST_PERIOD):
        raise Refusal(_("A review may cover %(limit)s years at most.") % {"limit": LONGEST_PERIOD}, "starts_on")
    if review.held_on < review.ends_on:
        raise Refusal(_("The meeting cannot come before the end of the period that it reviews."), "held_on")


def _held(review: Review, by: User) -> Review:
    """The review as stored, held for a change by someone who leads it."""
    stored = history.locked(review)
    require(stored.may_lead(by))
    stored.check_open()
    return stored


@transaction.atomic
def edit_plan(review: Review, by: User, **plan: Any) -> Review:
    require(by.can_manage)
    _held(review, by)
    history.update(review, by, **plan)
    _check_plan(review)
    return review


@transaction.atomic
def delete_review(review: Review, by: User) -> None:
    require(by.can_manage)
    stored = _held(review, by)
    written = stored.minutes or any(text for _title, text in stored.outputs) or stored.actions.exists()
    if written or stored.inputs.exclude(text="", evidence=None).exists():
        raise Refusal(_("Work has been recorded in this review, so it cannot be deleted."))
    issuing.check_deletable(review)
    history.delete(review, by)


@transaction.atomic
def assign_inputs(review: Review, by: User, *, owners: Mapping[str, User | None], version: int | None = None) -> Review:
    """`owners` goes by topic; a topic that it leaves out keeps its owner."""
    _held(review, by)
    history.claim(review, version)
    for part in review.inputs.filter(topic__in=owners):
        history.update(part, by, on=review, owner=owners[part.topic])
    return review


@transaction.atomic
def write_input(part: Input, by: User, *, text: str, version: int | None = None) -> Input:
    history.locked(part.review)
    history.locked(part).check_may_edit(by)
    return history.save(part, by, version=version, text=text)


@transaction.atomic
def record_meeting(review: Review, by: User, **values: Any) -> Review:
    """Save who was `absent`, `other_attendees`, the `minutes` and the outputs, as far as they are known."""
    _held(review, by)
    return history.save(review, by, **values)


@transaction.atomic
def decide(review: Review, by: User, **values: Any) -> Action:
    """A decision is an action, with `description`, `owner` and `due`."""
    _held(review, by)
    return actions.assign(review, by, **values)


def is_complete(review: Review) -> bool:
    """The outputs first, as they cost no query."""
    return all(text.strip() for _title, text in review.outputs) and not unanswered(review)


def unanswered(review: Review) -> list[str]:
    inputs = [str(part) for part in review.inputs.all() if not compiling.is_answered(part)]
    outputs = [title for title, text in review.outputs if not text.strip()]
    return inputs + outputs + ([] if review.present() else [_("Attendees")])


@transaction.atomic
def approve(review: Review, by: User) -> Review:
    """Freeze the figures and the records behind them, and issue the report."""
    stored = _held(review, by)
    parts = list(stored.inputs.select_for_update())
    if missing := unanswered(stored):
        raise Refusal(_("Still to be answered: %(topics)s.") % {"topics": _("; ").join(missing)})
    if stored.held_on > timezone.localdate():
        raise Refusal(_("The meeting has not been held yet. If it has, correct its day in the plan."))
    for part in parts:
        compiling.freeze(part)
    history.update(review, by, state=Review.State.APPROVED, approved_by=by, approved_on=timezone.localdate())
    issuing.issue(history.locked(review), by)
    return review


@transaction.atomic
def reopen(review: Review, by: User, *, reason: str) -> Review:
    """Its figures follow the records again. The report as issued stays, as an earlier issue."""
    require(by.can_manage)
    if not history.locked(review).is_approved:
        raise Refusal(_("Only an approved review can be reopened."))
    if not reason.strip():
        raise Refusal(_("Give the reason."), "reason")
    Listing.objects.filter(input__review=review).delete()
    review.inputs.update(frozen=None)
    return history.save(review, by, reason=reason, state=Review.State.PREPARING, approved_by=None, approved_on=None)
