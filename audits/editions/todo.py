from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Exists, OuterRef
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.campaigns.models import Audit
from audits.common.todo import MOST, Todo
from audits.editions.models import Comparison, Link


def todo(user: User) -> Iterator[Todo]:
    if not user.can_manage:
        return
    comparisons = Comparison.objects.select_related("old", "new", "assessment")
    doubted = Link.objects.filter(comparison=OuterRef("pk"), state=Link.State.RECHECK)
    for each in comparisons.filter(Exists(doubted))[:MOST]:
        yield Todo(_("Check the links again"), str(each), f"{each.get_absolute_url()}?state={Link.State.RECHECK}")
    # A transition takes a year of audits and rewriting, so it is shown from a year before its end.
    due = comparisons.filter(ends_on__lte=timezone.localdate() + timedelta(days=365))
    for each in due.exclude(assessment__state__in=[Audit.State.CLOSED, Audit.State.APPROVED])[:MOST]:
        step = _("Finish the transition assessment") if each.assessment else _("Start the transition assessment")
        yield Todo(step, str(each), reverse("editions:transition", args=[each.pk]), each.ends_on)
