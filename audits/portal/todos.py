"""Everything that waits for one person, from every room."""

from datetime import date

from audits.accounts.models import User
from audits.actions import todo as actions
from audits.campaigns import todo as campaigns
from audits.common.todo import Todo

ROOMS = [campaigns, actions]


def todos(user: User) -> list[Todo]:
    """Overdue first, then by due date."""
    found = [todo for room in ROOMS for todo in room.todo(user)] if user.can_write else []
    return sorted(found, key=lambda todo: todo.due or date.max)
