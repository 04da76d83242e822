from collections.abc import Iterable
from datetime import date

from django.db import models
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from audits.accounts.models import User
from audits.actions.models import Action, ActionOrigin
from audits.common.addresses import address
from audits.common.errors import Refusal, require
from audits.common.models import Record
from audits.evidence.models import Holder
from audits.registers.periods import DateRange
from audits.reviews.topics import OUTPUTS, PROMPTS, InputTopic


class ReviewQuerySet(QuerySet["Review"]):
    def visible_to(self, user: User) -> "ReviewQuerySet":
        """A department member who takes part sees the plan, and their own inputs and actions."""
        if user.sees_everything:
            return self
        return self.filter(
            Q(chair=user)
            | Q(pk__in=Invitation.objects.filter(user=user).values("review"))
            | Q(pk__in=Input.objects.filter(owner=user).values("review"))
            | Q(pk__in=Action.objects.visible_to(user).exclude(reviews=None).values("reviews"))
        )

    def readable_by(self, user: User) -> "ReviewQuerySet":
        """Those whose figures, minutes and report the user may read: they cover every department."""
        return self if user.sees_everything else self.filter(chair=user)


class Review(Record, ActionOrigin):
    class State(models.TextChoices):
        PREPARING = "preparing", _("In preparation")
        APPROVED = "approved", _("Approved")

    title = models.CharField(_("Name"), max_length=200)
    state = models.CharField(_("Status"), max_length=10, choices=State, default=State.PREPARING)
    starts_on = models.DateField(_("First day of the period reviewed"))
    ends_on = models.DateField(_("Last day of the period reviewed"))
    held_on = models.DateField(_("Day of the meeting"))
    held_at = models.TimeField(_("Time of the meeting"), null=True, blank=True)
    place = models.CharField(pgettext_lazy("meeting", "Place"), max_length=200, blank=True)
    purpose = models.TextField(_("Purpose"), blank=True)
    chair = models.ForeignKey(User, models.PROTECT, related_name="+", verbose_name=_("Chair"))
    attendees = models.ManyToManyField(
        User, through="Invitation", blank=True, related_name="+", verbose_name=_("Attendees")
    )
    other_attendees = models.TextField(
        _("Other attendees"), blank=True, help_text=_("People without an account, one a line.")
    )
    inputs_due = models.DateField(_("Inputs due by"), null=True, blank=True)

    # Only a person writes these.
    absent = models.ManyToManyField(User, through="Absence", blank=True, related_name="+", verbose_name=_("Absent"))
    minutes = models.TextField(_("Minutes"), blank=True)
    conclusion = models.TextField(_("Conclusion on suitability, adequacy and effectiveness"), blank=True)
    improvements = models.TextField(_("Decisions on improvement"), blank=True)
    changes = models.TextField(_("Changes to the system, and resources"), blank=True)
    missed_objectives = models.TextField(_("Action on missed objectives"), blank=True)
    integration = models.TextField(_("Integration with the business"), blank=True)
    strategy = models.TextField(_("Implications for strategy"), blank=True)
    actions = models.ManyToManyField(Action, related_name="reviews", editable=False)

    prepared_by = models.ForeignKey(User, models.PROTECT, related_name="+", editable=False)
    prepared_on = models.DateField(default=timezone.localdate, editable=False)
    approved_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", editable=False)
    approved_on = models.DateField(null=True, editable=False)
    kept_names = models.JSONField(default=dict, editable=False)  # people's names at the approval, by their id

    objects = ReviewQuerySet.as_manager()

    class Meta:
        ordering = ["-held_on", "-id"]
        verbose_name = _("Management review")

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return address("reviews:detail", self.pk)

    @property
    def is_approved(self) -> bool:
        return self.state == self.State.APPROVED

    def allows_deleting_actions(self) -> bool:
        return not self.is_approved

    @property
    def period(self) -> DateRange:
        return DateRange(self.starts_on, self.ends_on)

    @property
    def follow_up_day(self) -> date:
        """Earlier decisions are reported as they stand at the meeting."""
        return min(self.held_on, timezone.localdate())

    @property
    def inputs_deadline(self) -> date:
        return self.inputs_due or self.held_on

    @property
    def outputs(self) -> list[tuple[str, str]]:
        """Each output's title and text."""
        titles = {field.name: str(field.verbose_name) for field in self._meta.concrete_fields}
        return [(titles[name], getattr(self, name)) for name in OUTPUTS]

    @property
    def other_attendee_names(self) -> list[str]:
        return [line.strip() for line in self.other_attendees.splitlines() if line.strip()]

    def name_of(self, person: User | None) -> str:
        """Once the review is approved, the name that the person had then."""
        return self.kept_names.get(str(person.pk), person.name) if person else ""

    def names_of(self, people: Iterable[User]) -> list[str]:
        return sorted(self.name_of(person) for person in people)

    def present(self) -> list[str]:
        return self.names_of(set(self.attendees.all()) - set(self.absent.all())) + self.other_attendee_names

    @property
    def absent_names(self) -> list[str]:
        return self.names_of(self.absent.all())

    @property
    def chair_name(self) -> str:
        return self.name_of(self.chair)

    @property
    def approver_name(self) -> str:
        return self.name_of(self.approved_by)

    def earlier(self) -> ReviewQuerySet:
        """The reviews held before this one, the latest first."""
        return Review.objects.filter(Q(held_on__lt=self.held_on) | Q(held_on=self.held_on, pk__lt=self.pk))

    def may_read(self, user: User) -> bool:
        return user.sees_everything or user.pk == self.chair_id

    def may_lead(self, user: User) -> bool:
        return user.can_manage or (user.can_write and user.pk == self.chair_id)

    def check_open(self) -> None:
        if self.is_approved:
            raise Refusal(_("The review is approved, and can no longer be changed."))


class Participation(models.Model):
    review = models.ForeignKey(Review, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        abstract = True
        verbose_name = _("Management review")

    def __str__(self) -> str:
        return str(self.user)


class Invitation(Participation):
    """A person whom the plan names as an attendee."""


class Absence(Participation):
    """An attendee who did not come."""


class InputQuerySet(QuerySet["Input"]):
    def visible_to(self, user: User) -> "InputQuerySet":
        return self if user.sees_everything else self.filter(Q(owner=user) | Q(review__chair=user))


class Input(Holder):
    """One of the 13 things that a review must consider. Variables call it `part`, since `input` is a built-in."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="inputs", editable=False)
    topic = models.CharField(max_length=20, choices=InputTopic, editable=False)
    owner = models.ForeignKey(
        User, models.PROTECT, null=True, blank=True, related_name="+", verbose_name=_("Reported by")
    )
    text = models.TextField(pgettext_lazy("review input", "Report"), blank=True)
    frozen = models.JSONField(null=True, editable=False)  # what the records said at approval, by language

    objects = InputQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        verbose_name = _("Review input")
        constraints = [models.UniqueConstraint(fields=["review", "topic"], name="one_input_a_topic")]

    def __str__(self) -> str:
        return str(InputTopic(self.topic).label)

    def get_absolute_url(self) -> str:
        return address("reviews:input", self.pk)

    @property
    def number(self) -> int:
        return InputTopic.values.index(self.topic) + 1

    @property
    def owner_name(self) -> str:
        return self.review.name_of(self.owner)

    @property
    def prompt(self) -> str:
        return str(PROMPTS[InputTopic(self.topic)])

    def may_write(self, user: User) -> bool:
        return self.review.may_lead(user) or (user.can_write and user.pk == self.owner_id)

    def check_may_edit(self, user: User) -> None:
        require(self.may_write(user))
        self.review.check_open()


class Listing(models.Model):
    """The records behind one figure of an approved review, as they were named then."""

    input = models.ForeignKey(Input, models.CASCADE, related_name="listings")
    key = models.CharField(max_length=50)
    rows = models.JSONField()  # [name, address, detail]

    def __str__(self) -> str:
        return self.key
