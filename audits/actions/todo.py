from collections.abc import Iterator
from itertools import islice

from django.urls import reverse
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.actions.models import Action
from audits.common.todos import MOST, Todo


def to_report(action: Action) -> Todo:
    return Todo(_("Report it done"), action.description, action.get_absolute_url(), action.due)


def todo(user: User) -> Iterator[Todo]:
    yield from map(to_report, Action.objects.filter(state=Action.State.OPEN, owner=user)[:MOST])
    if user.can_manage:
        for action in Action.objects.filter(state=Action.State.OPEN).exclude(owner__in=User.objects.staff())[:MOST]:
            yield Todo(
                _("Give it a new owner"), action.description, reverse("actions:edit", args=[action.pk]), action.due
            )
    if user.can_audit:
        done = Action.objects.filter(state=Action.State.DONE, verified_with_origin=False)
        if not user.can_manage:
            done = done.filter(created_by=user)
        candidates = done.prefetch_related("evidence", "worked_by").iterator(chunk_size=2 * MOST)
        verifiable = (action for action in candidates if action.may_verify(user))
        for action in islice(verifiable, MOST):
            yield Todo(_("Verify"), action.description, action.get_absolute_url())
