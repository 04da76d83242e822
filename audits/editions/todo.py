from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.actions.recipients import Recipients
from audits.common.todos import Todo
from audits.editions.models import Comparison, Link


def todo(user: User) -> Iterator[Todo]:
    if not user.can_audit:
        return
    confirmers: dict[int, set[int | None]] = defaultdict(set)  # of the links to check again, by comparison
    doubted = Link.objects.filter(state=Link.State.RECHECK).order_by()
    for comparison, person in doubted.values_list("comparison", "confirmed_by").distinct():
        confirmers[comparison].add(person)
    # A transition takes a year of audits and rewriting, so it is shown from a year before its end.
    soon = timezone.localdate() + timedelta(days=365)
    found = Comparison.objects.filter(Q(pk__in=confirmers) | Q(ends_on__lte=soon))
    if not (comparisons := list(found.select_related("old", "new", "assessment"))):
        return
    recipients = Recipients()
    for each in comparisons:
        if any(user.pk in recipients.of_audit_work([person]) for person in confirmers[each.pk]):
            yield Todo(_("Check the links again"), str(each), f"{each.get_absolute_url()}?state={Link.State.RECHECK}")
        if each.ends_on and each.ends_on <= soon and (step := _transition_step(each, user, recipients)):
            yield Todo(step, str(each), reverse("editions:transition", args=[each.pk]), each.ends_on)


def _transition_step(comparison: Comparison, user: User, recipients: Recipients) -> str:
    """What this person has to do about the assessment, if anything."""
    assessment = comparison.assessment
    if not assessment:
        return _("Start the transition assessment") if user.pk in recipients.managers else ""
    if assessment.is_open and user.pk in recipients.of_audit_work([assessment.leader_id]):
        return _("Finish the transition assessment")
    return ""
