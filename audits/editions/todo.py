from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.common.todos import Todo
from audits.editions.models import Comparison, Link


def todo(user: User) -> Iterator[Todo]:
    if not user.can_manage:
        return
    doubted = set(Link.objects.filter(state=Link.State.RECHECK).order_by().values_list("comparison", flat=True))
    # A transition takes a year of audits and rewriting, so it is shown from a year before its end.
    soon = timezone.localdate() + timedelta(days=365)
    found = Comparison.objects.filter(Q(pk__in=doubted) | Q(ends_on__lte=soon))
    for each in found.prefetch_related("old", "new", "assessment"):
        if each.pk in doubted:
            yield Todo(_("Check the links again"), str(each), f"{each.get_absolute_url()}?state={Link.State.RECHECK}")
        if each.ends_on and each.ends_on <= soon and (not each.assessment or each.assessment.is_open):
            step = _("Finish the transition assessment") if each.assessment else _("Start the transition assessment")
            yield Todo(step, str(each), reverse("editions:transition", args=[each.pk]), each.ends_on)
