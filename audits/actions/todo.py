from collections.abc import Iterator

from django.db.models import Q

from audits.accounts.models import User
from audits.actions.models import Action
from audits.actions.recipients import Recipients
from audits.common.todos import Todo


def todo(user: User) -> Iterator[Todo]:
    recipients = Recipients()
    may_concern = Q(owner=user) | recipients.answered_for_by(user)
    if user.can_audit:
        may_concern |= Q(state=Action.State.DONE)
    for people, waiting in Action.objects.filter(may_concern).waiting(recipients):
        if user.pk in people:
            yield waiting
