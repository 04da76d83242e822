from datetime import date
from typing import ClassVar, Self

from django.db import models
from django.db.models import Q
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from audits.campaigns.models import Item
from audits.registers.models.entries import EntryQuerySet, RegisterEntry
from audits.registers.periods import Span
from audits.standards.models import Clause, Standard

STATES = {
    "in_force": pgettext_lazy("obligation", "In force"),
    "coming": pgettext_lazy("obligation", "Not yet in force"),
    "replaced": pgettext_lazy("obligation", "Replaced"),
    "repealed": pgettext_lazy("obligation", "Repealed"),
}
BEGINNINGS = ("effective_on", "issued_on", "entered_on")  # an obligation counts from the first that it has


class ObligationQuerySet(EntryQuerySet):
    def current(self) -> Self:
        return self.filter(Q(ended_on=None) | Q(ended_on__gt=timezone.localdate()))

    def during(self, span: Span) -> Self:
        """Begun by the span's end, and not ended before it."""
        dated = self.alias(began=Coalesce(*BEGINNINGS)).filter(Q(ended_on=None) | Q(ended_on__gte=span.first))
        return dated.filter(Q(began__lte=span.last) | Q(ended_on__lte=span.last))

    def in_state(self, state: str) -> Self:
        today = timezone.localdate()
        if state in ("replaced", "repealed"):
            return self.filter(ended_on__lte=today, replaced_by__isnull=state == "repealed")
        coming = Q(effective_on__gt=today)
        return self.current().filter(coming if state == "coming" else ~coming)


class Obligation(RegisterEntry):
    name = models.CharField(_("Name"), max_length=300)
    number = models.CharField(_("Document number"), max_length=200, blank=True)
    category = models.CharField(
        _("Category"), max_length=100, blank=True, help_text=_("Such as law, standard, permit or customer requirement.")
    )
    issuer = models.CharField(pgettext_lazy("obligation", "Issued by"), max_length=200, blank=True)
    issued_on = models.DateField(pgettext_lazy("obligation", "Issued on"), null=True, blank=True)
    effective_on = models.DateField(_("In force from"), null=True, blank=True)
    requirements = models.TextField(_("What applies to us"), blank=True)
    standard = models.ForeignKey(
        Standard,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("Full text"),
        help_text=_("Import its PDF under Standards, then choose it here to tick the articles that apply."),
    )
    articles = models.ManyToManyField(
        Clause, through="Article", blank=True, related_name="+", verbose_name=_("Articles that apply")
    )
    ended_on = models.DateField(_("No longer in force from"), null=True, blank=True)
    replaced_by = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="replaces", verbose_name=_("Replaced by")
    )

    objects: ClassVar = ObligationQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        verbose_name = _("Compliance obligation")
        verbose_name_plural = _("Compliance obligations")

    def __str__(self) -> str:
        return self.name if self.number in self.name else f"{self.name} ({self.number})"

    @property
    def began_on(self) -> date:
        """One that had ended when it was entered without dates began and ended on the same day."""
        return min(next(day for name in BEGINNINGS if (day := getattr(self, name))), self.ended_on or date.max)

    def was_in_force(self, day: date) -> bool:
        return self.began_on <= day < (self.ended_on or date.max)

    @property
    def state(self) -> str:
        today = timezone.localdate()
        if self.ended_on and self.ended_on <= today:
            return "replaced" if self.replaced_by_id else "repealed"
        return "coming" if self.effective_on and self.effective_on > today else "in_force"

    @property
    def state_label(self) -> str:
        return str(STATES[self.state])


class Article(models.Model):
    obligation = models.ForeignKey(Obligation, models.CASCADE, related_name="+")
    clause = models.ForeignKey(Clause, models.PROTECT, related_name="+")

    follows_split = True

    class Meta:
        verbose_name = _("Compliance obligation")

    def __str__(self) -> str:
        return str(self.clause)


class Evaluation(models.Model):
    """A row of a compliance evaluation, and the obligation that it checks."""

    obligation = models.ForeignKey(Obligation, models.PROTECT, related_name="evaluations")
    item = models.OneToOneField(Item, models.CASCADE, related_name="evaluation")

    class Meta:
        verbose_name = _("Compliance evaluation")

    def __str__(self) -> str:
        return str(self.item)
