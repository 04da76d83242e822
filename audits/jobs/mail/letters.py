"""Mail to users. Without SMTP settings, or for a user with no address, nothing is written."""

from collections.abc import Callable, Iterable

from django.conf import settings
from django.utils import timezone, translation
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
        subject = _subject(listed)
        body = "\n\n".join(map(_paragraph, listed))
    letter = {"to": user, "subject": f"[ems] {subject}"[:200], "body": body}
    if key:
        # A key names a day. If the clock was set back, the days that it had reached will come again.
        Letter.objects.filter(written_at__gt=timezone.now() + queue.CLOCK_SET_BACK).update(key=None)
        Letter.objects.get_or_create(key=key, defaults=letter)
    else:
        Letter.objects.create(**letter)
    send_waiting()


def send_waiting() -> None:
    is_queued = Job.objects.filter(name=send_letters.name, state=Job.State.QUEUED).exists()
    if not is_queued and Letter.objects.filter(sent_at=None).exists():
        queue.enqueue(send_letters)


def discard_unsent() -> None:
    """For restored records: their waiting letters have most likely been sent since the backup was made."""
    Letter.objects.filter(sent_at=None).delete()


def _subject(todos: list[Todo]) -> str:
    if len(todos) > 1:
        return _("%(count)s things are waiting for you") % {"count": len(todos)}
    words = labelled(todos[0].step, todos[0].subject).split()
    return " ".join(words)  # a header must be one line


def _paragraph(todo: Todo) -> str:
    lines = [labelled(todo.step, todo.subject)]
    if todo.remark:
        lines.append(todo.remark)
    if todo.due:
        when = _("Overdue since %(day)s") if todo.is_overdue else _("Due on %(day)s")
        lines.append(when % {"day": todo.due})
    lines.append(site_url() + todo.url)
    return "\n".join(lines)
