from collections.abc import Iterator

from django.db.models import Q, Subquery
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.common.todos import MOST, NOTICE, Todo
from audits.registers.periods import shifted
from audits.reviews import compiling, workflow
from audits.reviews.models import Input, Review


def todo(user: User) -> Iterator[Todo]:
    if not user.can_write:
        return
    latest = Q(pk=Subquery(Review.objects.values("pk")[:1]))
    reviews = list(Review.objects.filter(Q(state=Review.State.PREPARING) | latest))
    today, preparing = timezone.localdate(), {each.pk: each for each in reviews if not each.is_approved}
    for part in Input.objects.filter(owner=user, text="", review__in=list(preparing))[:MOST]:
        part.review = preparing[part.review_id]
        if not compiling.is_answered(part):
            due = part.review.inputs_due or part.review.held_on
            yield Todo(_("Write the input"), f"{part.review} · {part}", part.get_absolute_url(), due)
    led = [each for each in preparing.values() if each.may_lead(user) and each.held_on <= today + NOTICE]
    for review in led[:MOST]:
        if review.held_on > today:
            step = _("Prepare the review")
        else:
            step = _("Approve the review") if workflow.is_complete(review) else _("Complete the review")
        yield Todo(step, str(review), review.get_absolute_url(), review.held_on)
    if user.can_manage and reviews and (last := reviews[0]).is_approved:
        due = shifted(last.held_on, 12)
        if due <= today + NOTICE:
            yield Todo(_("Plan a review"), _("A year since “%(last)s”") % {"last": last}, reverse("reviews:new"), due)
