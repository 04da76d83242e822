from typing import ClassVar, Self

from django.db import models
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from audits.accounts.models import Department, User
from audits.common.addresses import address
from audits.common.errors import require
from audits.common.todos import NOTICE
from audits.evidence.models import Holder


class EntryQuerySet(QuerySet):
    def visible_to(self, user: User) -> Self:
        """An entry with no department is the whole firm's."""
        if user.sees_everything:
            return self
        return self.filter(Q(department=None) | Q(department__in=user.department_ids) | Q(owner=user))

    def current(self) -> Self:
        """Those that have not ended, and so are still reviewed."""
        raise NotImplementedError

    def due_for_review(self) -> Self:
        return self.current().filter(review_on__lte=timezone.localdate() + NOTICE)


class RegisterEntry(Holder):
    """What aspects, obligations and objectives have in common."""

    department = models.ForeignKey(
        Department,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("Department"),
        help_text=_("Leave empty for the whole firm."),
    )
    owner = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+", verbose_name=_("Owner"))
    remarks = models.TextField(_("Remarks"), blank=True)
    review_on = models.DateField(_("Next review"), null=True, blank=True, db_index=True)
    entered_on = models.DateField(default=timezone.localdate, editable=False)

    objects: ClassVar = EntryQuerySet.as_manager()

    class Meta:
        abstract = True

    def get_absolute_url(self) -> str:
        return address(f"registers:{self._meta.model_name}", self.pk)

    @property
    def review_is_overdue(self) -> bool:
        return self.review_on is not None and self.review_on < timezone.localdate()

    @property
    def was_entered_today(self) -> bool:
        """On that day an edit is a correction, and also applies to the past. A later edit applies from its own day."""
        return self.entered_on >= timezone.localdate()

    def may_review(self, user: User) -> bool:
        return user.can_audit or (user.can_write and user.pk == self.owner_id)

    def may_contribute(self, user: User) -> bool:
        """Whether the user may add evidence, values and actions."""
        return self.may_review(user) or (user.can_write and self.department_id in user.department_ids)

    def check_may_edit(self, user: User) -> None:
        require(self.may_contribute(user))
