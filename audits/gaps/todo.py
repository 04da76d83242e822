from collections.abc import Iterator

from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.common.todos import Todo
from audits.gaps.coverage import to_recheck
from audits.gaps.models import Confirmation


def todo(user: User) -> Iterator[Todo]:
    if not user.can_audit:
        return
    standing = Confirmation.objects.standing()
    # Managers see them all, so that none is lost when its auditor leaves.
    own = standing if user.can_manage else standing.filter(by=user)
    outdated = own.filter(clause__in=to_recheck(own)).select_related("clause__standard").order_by("clause_id")
    for each in outdated.defer("clause__boxes", "clause__standard__page_sizes"):
        yield Todo(_("Check the coverage again"), f"{each.clause.standard} {each.clause}", each.get_absolute_url())
