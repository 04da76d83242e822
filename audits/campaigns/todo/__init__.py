from collections.abc import Iterator

from audits.accounts.models import User
from audits.campaigns.todo.audits import audit_todos, qualification_todos
from audits.campaigns.todo.findings import finding_todos
from audits.common.todos import Todo


def todo(user: User) -> Iterator[Todo]:
    yield from finding_todos(user)
    if user.can_audit:
        yield from audit_todos(user)
    yield from qualification_todos(user)
