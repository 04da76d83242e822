"""Approving a record and reopening it, written once for every kind of record.

A room says what is particular to its records in a subclass of `ApprovalRules`, in its `approval.py`.

Making the reports can take minutes, so that is done first, with no lock held. One short transaction then checks that
nothing has changed meanwhile, and stores the approval together with those reports.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.apps import apps
from django.db import models, transaction
from django.db.models import Max, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.common import history
from audits.common.errors import Refusal
from audits.common.language import list_of
from audits.common.models import Change, Record
from audits.common.rooms import modules_named
from audits.common.values import describe
from audits.reports import issuing, keeping
from audits.reports.copies import Copy

R = TypeVar("R", bound=Record)
MOST_CHANGES_NAMED = 5


class ApprovalRules(Generic[R]):
    """For a model with `state`, `approved_by` and `approved_on`."""

    model: type[R]
    approved_state: str
    reopened_values: dict[str, Any]  # what reopening writes, besides clearing who approved and when

    def check_may_approve(self, record: R, by: User) -> None:
        """Raise PermissionDenied or Refusal unless this person may approve the record as it stands."""
        raise NotImplementedError

    def check_may_reopen(self, record: R, by: User) -> None:
        raise NotImplementedError

    def page_of(self, record: R) -> str:
        """Where the approver goes afterwards."""
        raise NotImplementedError

    def parts(self, record: R) -> Iterable[QuerySet]:
        """The other records that are approved with it. A change to one of them is a change to what is approved."""
        return []

    def approved_records(self) -> QuerySet[R]:
        return self.model._default_manager.filter(Q(state=self.approved_state))

    def copies_to_keep(self, record: R) -> Iterable[Copy]:
        """Its forms that are not issued, but must keep the names and wording that they have at the approval."""
        return []

    def is_slow(self, record: R) -> bool:
        """Whether approving it may take over two seconds, and so needs a job."""
        return True

    def prepare(self, record: R) -> Callable[[], None]:
        """Slow work of the room's own, with no lock held. The function returned stores its result with the approval.

        `record` is approved in memory only, and the reports are made from this same object afterwards.
        """
        return lambda: None

    def undo(self, record: R) -> None:
        """On reopening, remove what `prepare` stored."""


_declared: dict[type[Record], ApprovalRules] = {}


def register(rules: type[ApprovalRules]) -> type[ApprovalRules]:
    _declared[rules.model] = rules()
    return rules


def all_rules() -> dict[type[Record], ApprovalRules]:
    modules_named("approval")  # importing them declares them
    return _declared


def rules_for(record: R) -> ApprovalRules[R]:
    return all_rules()[type(record)]


@dataclass(frozen=True)
class Seen:
    """How a record stood when a person looked at it. What is None is not checked."""

    version: int | None = None
    last_change: int | None = None  # the id of the latest entry in the history of the record and its parts

    @classmethod
    def now(cls, record: Record) -> "Seen":
        return cls(record.version, _changes(record).aggregate(last=Max("pk", default=0))["last"])


def approve(record: R, by: User, seen: Seen | None = None, progress: issuing.Progress = issuing.no_progress) -> R:
    """Approve the record and issue its reports. Call it outside any transaction."""
    rules = rules_for(record)
    approved, seen = checked_for_approval(record, by, seen or Seen())
    values: dict[str, Any] = {"state": rules.approved_state, "approved_by": by, "approved_on": timezone.localdate()}
    for name, value in values.items():
        setattr(approved, name, value)

    store_prepared = rules.prepare(approved)
    issues = issuing.make_issues(approved, by, progress)
    kept = keeping.make_kept_copies(approved, rules.copies_to_keep(approved))

    with transaction.atomic():
        stored = history.locked(record)
        _check_unchanged(stored, seen)
        history.write(stored, by, **values)
        store_prepared()
        issuing.store_issues(stored, by, issues)
        keeping.store_kept_copies(stored, kept)
    record.refresh_from_db()
    return record


def checked_for_approval(record: R, by: User, seen: Seen) -> tuple[R, Seen]:
    """The record as it is stored and how it stands, if it may be approved and is still what the person saw."""
    rules = rules_for(record)
    stored = rules.model._default_manager.get(pk=record.pk)
    now = Seen.now(stored)
    rules.check_may_approve(stored, by)
    _check_unchanged(stored, seen)
    return stored, now


@transaction.atomic
def reopen(record: R, by: User, *, reason: str, version: int | None = None) -> R:
    """Its reports stay, as earlier issues."""
    rules, stored = rules_for(record), history.locked(record)
    rules.check_may_reopen(stored, by)
    if not reason.strip():
        raise Refusal(_("Give the reason."), "reason")
    values = {"approved_by": None, "approved_on": None, **rules.reopened_values}
    history.check_version(record, version)
    history.update(record, by, reason=reason, **values)
    rules.undo(stored)
    keeping.discard_kept_copies(stored)
    return record


def keep_forms_of_earlier_approvals() -> None:
    """Records that were approved by a version that kept no forms get theirs as they read now."""
    for rules in all_rules().values():
        for record in keeping.without_kept_copies(rules.approved_records()):
            kept = keeping.make_kept_copies(record, rules.copies_to_keep(record))
            with transaction.atomic():
                if history.locked(record).version == record.version:
                    keeping.store_kept_copies(record, kept)


def _changes(record: Record) -> QuerySet[Change]:
    about = Q(model=record._meta.label_lower, record_id=record.pk)
    for part in rules_for(record).parts(record):
        about |= Q(model=part.model._meta.label_lower, record_id__in=part.values("pk"))
    return Change.objects.filter(about)


def _check_unchanged(stored: Record, seen: Seen) -> None:
    if seen.last_change is not None:
        unseen = _changes(stored).filter(pk__gt=seen.last_change).select_related("by")
        if named := [_in_words(change) for change in unseen[:MOST_CHANGES_NAMED]]:
            message = _("Nothing was approved, because this has changed since you read it: %(changes)s.")
            raise Refusal(message % {"changes": _("; ").join(dict.fromkeys(named))})
    if seen.version not in (None, stored.version):
        with transaction.atomic():
            history.check_version(stored, seen.version)  # refuses, with what changed


def _in_words(change: Change) -> str:
    """Which record, what of it, and who changed it."""
    model: type[models.Model] = apps.get_model(change.model)
    record = model._default_manager.filter(pk=change.record_id).first()
    fields = list_of(label for label, _before, _after in describe(model, change.values))
    what = " · ".join(str(each) for each in (record, change.part or fields) if each)
    return _("%(what)s (%(person)s)") % {"what": what, "person": change.by} if change.by else what
