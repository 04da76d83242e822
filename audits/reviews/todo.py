from collections.abc import Iterator

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.common.todo import MOST, NOTICE, Todo
from audits.registers.periods import shifted
from audits.reviews import compiling, workflow
from audits.reviews.models import Input, Review


def todo(user: User) -> Iterator[Todo]:
    if not user.can_write:
        return
    today, preparing = timezone.localdate(), Review.objects.filter(state=Review.State.PREPARING)
    unwritten = Input.objects.filter(owner=user, text="", review__in=preparing).select_related("review")
    for part in unwritten[:MOST]:
        if not compiling.is_answered(part):
            due = part.review.inputs_due or part.review.held_on
            yield Todo(_("Write the input"), f"{part.review} · {part}", part.get_absolute_url(), due)
    led = preparing if user.can_manage else preparing.filter(chair=user)
    for review in led.filter(held_on__lte=today + NOTICE)[:MOST]:
        if review.held_on > today:
            step = _("Prepare the review")
        else:
            step = _("Complete the review") if workflow.unanswered(review) else _("Approve the review")
        yield Todo(step, str(review), review.get_absolute_url(), review.held_on)
    if user.can_manage and (last := Review.objects.first()) and last.is_approved:
        due = shifted(last.held_on, 12)
        if due <= today + NOTICE:
            yield Todo(_("Plan a review"), _("A year since “%(last)s”") % {"last": last}, reverse("reviews:new"), due)
