import uuid
from datetime import date
from functools import cached_property

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.db.models import Q, QuerySet
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _

from audits.common.middleware import HtmxRequest
from audits.common.models import Record


class Role(models.TextChoices):
    ADMIN = "admin", _("Administrator")
    MANAGER = "manager", _("Programme manager")
    AUDITOR = "auditor", _("Auditor")
    MEMBER = "member", _("Department member")
    GUEST = "guest", _("Guest (read only)")


class Organisation(Record):
    """The firm that this site serves: one row."""

    name = models.CharField(_("Company name"), max_length=200, blank=True)
    address = models.CharField(_("Address"), max_length=300, blank=True)
    scope = models.TextField(_("Scope of the management system"), blank=True)
    representative = models.CharField(_("Management representative"), max_length=100, blank=True)
    logo = models.FileField(_("Logo"), blank=True)  # always a PNG that we encoded

    class Meta:
        verbose_name = _("Organisation")

    def __str__(self) -> str:
        return self.name

    @classmethod
    def current(cls) -> "Organisation":
        return cls.objects.get_or_create(pk=1)[0]


class SiteKey(models.Model):
    """Tells this database from any other: one row. The site's files and backups are marked with the same key."""

    key = models.CharField(max_length=12)

    def __str__(self) -> str:
        return self.key

    @classmethod
    def current(cls) -> str:
        return cls.objects.values_list("key", flat=True).first() or ""


class Department(Record):
    name = models.CharField(
        _("Name"),
        max_length=100,
        unique=True,
        error_messages={"unique": _("A department of this name exists already.")},
    )
    parent = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="children", verbose_name=_("Part of")
    )
    head = models.ForeignKey(
        "User", models.PROTECT, null=True, blank=True, related_name="+", verbose_name=_("Department head")
    )

    class Meta:
        ordering = ["id"]
        verbose_name = _("Department")

    def __str__(self) -> str:
        return self.name


def with_subunits(department_ids: set[int], parents: dict[int, int | None] | None = None) -> set[int]:
    """These departments and all that are nested in them."""
    if parents is None:
        parents = dict(Department.objects.values_list("pk", "parent"))
    found = set(department_ids)
    while nested := {pk for pk, parent in parents.items() if parent in found} - found:
        found |= nested
    return found


class UserManager(BaseUserManager["User"]):
    def current(self) -> QuerySet["User"]:
        return self.filter(Q(access_until=None) | Q(access_until__gte=timezone.localdate()), is_active=True)

    def staff(self) -> QuerySet["User"]:
        """Those who can be given work."""
        return self.current().exclude(role=Role.GUEST)

    def auditors(self) -> QuerySet["User"]:
        return self.staff().exclude(role=Role.MEMBER)


class User(Record, AbstractBaseUser):
    username = models.CharField(
        _("Username"),
        max_length=150,
        unique=True,
        validators=[UnicodeUsernameValidator()],
        error_messages={"unique": _("This username is taken.")},
    )
    name = models.CharField(_("Full name"), max_length=100)
    email = models.EmailField(_("Email"), blank=True)
    role = models.CharField(_("Role"), max_length=10, choices=Role, default=Role.MEMBER)
    department = models.ForeignKey(
        Department, models.PROTECT, null=True, blank=True, related_name="members", verbose_name=_("Department")
    )
    post = models.CharField(_("Post"), max_length=100, blank=True)
    qualification = models.CharField(_("Auditor qualification"), max_length=200, blank=True)
    qualified_until = models.DateField(_("Qualification valid until"), null=True, blank=True)
    access_until = models.DateField(_("Last day of access"), null=True, blank=True)
    is_active = models.BooleanField(_("May sign in"), default=True)
    language = models.CharField(
        _("Language"), max_length=10, blank=True, choices=[("", _("Follow the browser")), *settings.LANGUAGES]
    )
    # The same in every backup. A username can change, and a restore lets a primary key be given out again.
    uid = models.UUIDField(default=uuid.uuid4, editable=False)
    # Raising it ends all the user's sessions and password links, and lifts the lock after wrong passwords.
    sign_in_epoch = models.PositiveIntegerField(default=0, editable=False)

    objects = UserManager()
    USERNAME_FIELD = "username"
    EMAIL_FIELD = "email"

    class Meta:
        ordering = ["name", "id"]
        verbose_name = _("User")
        constraints = [
            models.UniqueConstraint(
                Lower("username"), name="username_in_any_case", violation_error_message=_("This username is taken.")
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_session_auth_hash(self) -> str:
        of_password = super().get_session_auth_hash()
        if self.sign_in_epoch == 0:
            return of_password  # as sessions from before an upgrade have it
        return salted_hmac("sign-in epoch", f"{of_password} {self.sign_in_epoch}", algorithm="sha256").hexdigest()

    @property
    def has_access(self) -> bool:
        return self.is_active and (self.access_until is None or self.access_until >= timezone.localdate())

    @property
    def is_admin(self) -> bool:
        return self.role == Role.ADMIN

    @property
    def can_manage(self) -> bool:
        return self.role in (Role.ADMIN, Role.MANAGER)

    @property
    def can_audit(self) -> bool:
        return self.can_manage or self.role == Role.AUDITOR

    @property
    def can_write(self) -> bool:
        return self.role != Role.GUEST

    @property
    def sees_everything(self) -> bool:
        return self.role != Role.MEMBER

    @cached_property
    def department_ids(self) -> set[int]:
        """The departments that are this person's own: where they work, what they head, and all nested in those."""
        rows = list(Department.objects.values_list("pk", "parent", "head"))
        own = {pk for pk, _parent, head in rows if pk == self.department_id or head == self.pk}
        return with_subunits(own, {pk: parent for pk, parent, _head in rows})

    def qualification_lapsed(self, day: date | None = None) -> bool:
        return self.qualified_until is not None and self.qualified_until < (day or timezone.localdate())


class Request(HtmxRequest):
    """A request as views get it: the middleware has turned away anyone who is not signed in."""

    user: User
