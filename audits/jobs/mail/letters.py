"""Mail to users. Without SMTP settings, or for a user with no address, nothing is written."""

from collections.abc import Callable, Iterable

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.common import configuration
from audits.common.language import labelled
from audits.common.pages import site_url
from audits.common.todos import Todo
from audits.jobs import queue
from audits.jobs.mail.models import Letter
from audits.jobs.mail.tasks import send_letters
from audits.jobs.models import Job


def tell(user: User, todos: Callable[[], Iterable[Todo]], *, key: str | None = None) -> None:
    """Write to the user about these things, if there are any. `todos` is called in the user's own language."""
    if not (user.email and user.has_access and configuration.mail_server()):
        return
    with translation.override(user.language or settings.LANGUAGE_CODE):
        if not (listed := list(todos())):
            return
        single = " ".join(labelled(listed[0].step, listed[0].subject).split())
        subject = single if len(listed) == 1 else _("%(count)s things are waiting for you") % {"count": len(listed)}
        letter = {"to": user, "subject": f"[ems] {subject}"[:200], "body": "\n\n".join(map(_paragraph, listed))}
    if key:
        Letter.objects.get_or_create(key=key, defaults=letter)
    else:
        Letter.objects.create(**letter)
    if not Job.objects.filter(name=send_letters.name, state=Job.State.QUEUED).exists():
        queue.enqueue(send_letters)


def _paragraph(todo: Todo) -> str:
    when = _("Overdue since %(day)s") if todo.is_overdue else _("Due on %(day)s")
    lines = [labelled(todo.step, todo.subject), when % {"day": todo.due} if todo.due else "", site_url() + todo.url]
    return "\n".join(filter(None, lines))
