from typing import Any

from django.apps import apps
from django.db import models
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from audits.accounts.models import Department, User
from audits.common.errors import Refusal, require
from audits.evidence.models import Holder


class ActionQuerySet(QuerySet["Action"]):
    def visible_to(self, user: User) -> "ActionQuerySet":
        return self if user.sees_everything else self.filter(Q(owner=user) | Q(department__in=user.department_ids))

    def overdue(self) -> "ActionQuerySet":
        return self.filter(state=Action.State.OPEN, due__lt=timezone.localdate())


class Action(Holder):
    """Something that one person is to do by a date. Its `ActionOrigin` lists it in `actions`."""

    class State(models.TextChoices):
        OPEN = "open", _("To do")
        DONE = "done", _("Done, to be verified")
        VERIFIED = "verified", _("Verified")

    description = models.TextField(_("What is to be done"))
    owner = models.ForeignKey(User, models.PROTECT, related_name="+", verbose_name=_("Owner"))
    due = models.DateField(_("Due date"))
    department = models.ForeignKey(
        Department, models.PROTECT, null=True, blank=True, related_name="+", verbose_name=_("Department")
    )
    origin = models.CharField(max_length=300, editable=False)  # the name and address of its ActionOrigin
    origin_url = models.CharField(max_length=200, editable=False)
    verified_with_origin = models.BooleanField(default=False, editable=False)  # together with its origin's others
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+", editable=False)
    created_on = models.DateField(default=timezone.localdate, editable=False)

    state = models.CharField(_("Status"), max_length=10, choices=State, default=State.OPEN)
    result = models.TextField(_("What was done"), blank=True)
    done_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", editable=False)
    worked_by = models.ManyToManyField(User, related_name="+", editable=False)  # all who ever reported it done
    done_on = models.DateField(null=True, editable=False)
    verification = models.TextField(_("Verification"), blank=True)
    verified_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", editable=False)
    verified_on = models.DateField(null=True, editable=False)

    objects = ActionQuerySet.as_manager()

    class Meta:
        ordering = ["due", "id"]
        verbose_name = _("Action")
        indexes = [models.Index(fields=["state", "due"])]

    def __str__(self) -> str:
        return self.description

    def get_absolute_url(self) -> str:
        return reverse("actions:detail", args=[self.pk])

    def find_origin(self, user: User | None = None) -> "ActionOrigin | None":
        """The record that it was assigned for, if that still exists and `user` may see it."""
        for model in apps.get_models():
            if issubclass(model, ActionOrigin):
                records: Any = model._default_manager  # each has its own queryset class
                if user:
                    records = records.visible_to(user)
                if origin := records.filter(actions=self).first():
                    return origin
        return None

    @property
    def is_overdue(self) -> bool:
        return self.state == self.State.OPEN and self.due < timezone.localdate()

    @property
    def workers(self) -> set[int]:
        """The ids of all who took part in the work, and so may not verify it."""
        uploaders = (each.added_by_id for each in self.evidence.all())
        return {self.owner_id, *(each.pk for each in self.worked_by.all()), *uploaders}

    def may_do(self, user: User) -> bool:
        return user.can_write and (user.can_manage or user == self.owner or self.department_id in user.department_ids)

    def may_edit(self, user: User) -> bool:
        return user.can_manage or (user.can_write and user.pk == self.created_by_id)

    def may_verify(self, user: User) -> bool:
        return user.can_audit and user.pk not in self.workers and not self.verified_with_origin

    def check_open(self) -> None:
        if self.state != self.State.OPEN:
            raise Refusal(_("This action has been reported done, and can no longer be changed."))

    def check_may_edit(self, user: User) -> None:
        require(self.may_do(user))
        self.check_open()


class ActionOrigin(models.Model):
    """A record that actions are assigned for.

    It has a many-to-many field `actions`, and its manager has `visible_to(user)`.
    """

    actions: "models.ManyToManyField[Action, Any]"  # each subclass has its own link table

    class Meta:
        abstract = True

    def get_absolute_url(self) -> str:
        raise NotImplementedError

    def department_for_actions(self) -> Department | None:
        """With None, each action belongs to its owner's department."""
        return None

    def allows_deleting_actions(self) -> bool:
        """False once the record is approved with its actions as a part of it."""
        return True
