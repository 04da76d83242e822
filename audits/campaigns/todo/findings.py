"""The findings that wait for a person."""

from collections.abc import Iterator

from audits.accounts.models import User
from audits.actions.recipients import Recipients
from audits.campaigns.models import Finding
from audits.common.todos import Todo


def finding_todos(user: User) -> Iterator[Todo]:
    for people, todo in Finding.objects.visible_to(user).waiting(Recipients()):
        if user.pk in people:
            yield todo
