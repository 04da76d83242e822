"""The steps of a management review: plan it, write its inputs, record its outputs, approve it."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.actions import workflow as actions
from audits.actions.models import Action
from audits.common import history
from audits.common.errors import Refusal, require
from audits.jobs.mail.letters import tell
from audits.registers.entries import check_year
from audits.registers.periods import shifted
from audits.reports import approving, issuing
from audits.reviews.models import Input, Review
from audits.reviews.todo import inputs_to_write
from audits.reviews.topics import InputTopic

LONGEST_PERIOD = 5  # years


@transaction.atomic
def plan_review(by: User, **plan: Any) -> Review:
    """Each input goes to whoever reported it last time. Nothing that was written or decided is copied."""
    require(by.can_manage)
    review = history.create(Review(prepared_by=by), by, **plan)
    _check_plan(review)
    last = Input.objects.filter(review=review.earlier().first(), owner__in=User.objects.staff())
    owners = dict(last.values_list("topic", "owner"))
    Input.objects.bulk_create(
        Input(review=review, topic=topic, owner_id=owners.get(topic)) for topic in InputTopic.values
    )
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


def _lock_for_leader(review: Review, by: User) -> Review:
    """Lock the review and return it as stored, if it is not approved and this person leads it."""
    stored = history.locked(review)
    require(stored.may_lead(by))
    stored.check_open()
    return stored


@transaction.atomic
def edit_plan(review: Review, by: User, **plan: Any) -> Review:
    require(by.can_manage)
    _lock_for_leader(review, by)
    history.update(review, by, **plan)
    _check_plan(review)
    return review


@transaction.atomic
def delete_review(review: Review, by: User, *, version: int | None = None) -> None:
    require(by.can_manage)
    stored = _lock_for_leader(review, by)
    has_outputs = stored.minutes or any(text for _title, text in stored.outputs) or stored.actions.exists()
    has_inputs = stored.inputs.exclude(text="", evidence=None).exists()
    if has_outputs or has_inputs:
        raise Refusal(_("Work has been recorded in this review, so it cannot be deleted."))
    issuing.check_deletable(review)
    history.delete(review, by, version=version)


@transaction.atomic
def assign_inputs(review: Review, by: User, *, owners: Mapping[str, User | None], version: int | None = None) -> Review:
    """`owners` goes by topic; a topic that it leaves out keeps its owner."""
    _lock_for_leader(review, by)
    history.claim(review, version)
    new_owners = set()
    for part in review.inputs.filter(topic__in=owners):
        if history.update(part, by, on=review, owner=owners[part.topic]) and part.owner:
            new_owners.add(part.owner)
    for owner in new_owners - {by}:
        tell(owner, partial(inputs_to_write, owner))
    return review


@transaction.atomic
def write_input(part: Input, by: User, *, text: str, version: int | None = None) -> Input:
    history.locked(part.review)
    history.locked(part).check_may_edit(by)
    return history.save(part, by, version=version, text=text.strip())


@transaction.atomic
def record_meeting(review: Review, by: User, **values: Any) -> Review:
    """Save who was `absent`, `other_attendees`, the `minutes` and the outputs, as far as they are known."""
    _lock_for_leader(review, by)
    return history.save(review, by, **values)


@transaction.atomic
def decide(review: Review, by: User, **values: Any) -> Action:
    """A decision is an action, with `description`, `owner` and `due`."""
    _lock_for_leader(review, by)
    return actions.assign(review, by, **values)


def approve(review: Review, by: User, *, version: int | None = None) -> Review:
    """Freeze its figures and issue its report. Call it outside any transaction."""
    return approving.approve(review, by, approving.Seen(version))


def reopen(review: Review, by: User, *, reason: str, version: int | None = None) -> Review:
    """Its figures follow the records again. The report as issued stays, as an earlier issue."""
    return approving.reopen(review, by, reason=reason, version=version)
