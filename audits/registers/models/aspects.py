from collections.abc import Mapping
from datetime import date
from itertools import combinations
from math import prod
from typing import Any, ClassVar, Self

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import lazy
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from audits.common.language import list_of
from audits.common.models import Record
from audits.registers.models.entries import EntryQuerySet, RegisterEntry
from audits.registers.models.objectives import digits

TENSES = {
    "P": pgettext_lazy("aspect", "Past"),
    "N": pgettext_lazy("aspect", "Present"),
    "F": pgettext_lazy("aspect", "Future"),
}
CONDITIONS = {
    "N": pgettext_lazy("aspect", "Normal"),
    "A": pgettext_lazy("aspect", "Abnormal"),
    "E": pgettext_lazy("aspect", "Emergency"),
}
REACHES = {"C": pgettext_lazy("aspect", "Control"), "I": pgettext_lazy("aspect", "Influence")}


def any_of(options: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """A choice for each set of letters, since one aspect can be both normal and abnormal."""
    sets = (letters for size in range(1, len(options) + 1) for letters in combinations(options, size))
    return [("".join(letters), lazy(list_of, str)([options[letter] for letter in letters])) for letters in sets]


class ScoringRule(Record):
    """How the firm tells which aspects are significant: one row."""

    class Method(models.TextChoices):
        SUM = "sum", _("Sum of the factors")
        PRODUCT = "product", _("Product of the factors")
        FIRST_BY_LARGEST = "first_by_largest", _("First factor × the largest of the others")

    factors = models.JSONField(_("Factors"), default=dict)  # name: highest score
    order = models.JSONField(default=list, editable=False)  # PostgreSQL does not keep a JSON object's order
    method = models.CharField(_("Total score"), max_length=20, choices=Method, default=Method.SUM)
    threshold = models.FloatField(_("Significant from a total of"), null=True, blank=True)
    any_highest = models.BooleanField(_("Significant when any factor has its highest score"), default=False)

    class Meta:
        verbose_name = _("Scoring rule")

    def __str__(self) -> str:
        return str(self._meta.verbose_name)

    def get_absolute_url(self) -> str:
        return reverse("registers:rule")

    @classmethod
    def current(cls) -> "ScoringRule":
        return cls.objects.first() or cls()

    @property
    def formula(self) -> str:
        if self.method == self.Method.FIRST_BY_LARGEST:
            return f"{self.order[0]} × max({', '.join(self.order[1:])})"
        return (" + " if self.method == self.Method.SUM else " × ").join(self.order)

    @property
    def condition(self) -> str:
        """When an aspect is significant, in words."""
        by_total = "" if self.threshold is None else f"{self.formula} ≥ {digits(self.threshold)}"
        return " / ".join(filter(None, [by_total, str(_("any factor at its highest score")) * self.any_highest]))

    def total(self, scores: Mapping[str, float]) -> float | None:
        """None until every factor has a score on its scale."""
        values = [scores[name] for name in self.order if name in scores and scores[name] <= self.factors[name]]
        if not values or len(values) < len(self.order):
            return None
        if self.method == self.Method.FIRST_BY_LARGEST:
            return round(values[0] * max(values[1:]), 6)
        return round(sum(values) if self.method == self.Method.SUM else prod(values), 6)

    def verdict(self, scores: Mapping[str, float]) -> bool | None:
        """Significant or not; None when the scores do not say."""
        if self.any_highest and any(scores.get(name) == highest for name, highest in self.factors.items()):
            return True
        total = self.total(scores)
        return None if total is None else self.threshold is not None and total >= self.threshold


class AspectQuerySet(EntryQuerySet):
    def current(self) -> Self:
        return self.filter(Q(retired_on=None) | Q(retired_on__gt=timezone.localdate()))


class Aspect(RegisterEntry):
    class Override(models.TextChoices):
        SIGNIFICANT = "yes", _("Significant")
        NOT_SIGNIFICANT = "no", _("Not significant")

    activity = models.CharField(_("Activity, product or service"), max_length=300, blank=True)
    name = models.CharField(_("Environmental aspect"), max_length=300)
    impact = models.CharField(_("Environmental impact"), max_length=300, blank=True)
    stage = models.CharField(_("Life-cycle stage"), max_length=100, blank=True)
    tense = models.CharField(pgettext_lazy("aspect", "Time"), max_length=3, choices=any_of(TENSES), blank=True)
    condition = models.CharField(
        pgettext_lazy("aspect", "Condition"), max_length=3, choices=any_of(CONDITIONS), blank=True
    )
    reach = models.CharField(_("Control or influence"), max_length=2, choices=any_of(REACHES), blank=True)
    scores = models.JSONField(_("Scores"), default=dict)  # by the factor's name
    override = models.CharField(_("Direct judgement"), max_length=3, choices=Override, blank=True)
    override_reason = models.TextField(_("Reason for the judgement"), blank=True)
    controls = models.TextField(_("Controls"), blank=True)
    identified_on = models.DateField(_("Identified on"), default=timezone.localdate)
    retired_on = models.DateField(_("No longer exists from"), null=True, blank=True)

    # What follows from the rule, kept so that lists can filter on it.
    total = models.FloatField(null=True, editable=False)
    significant = models.BooleanField(_("Significant"), default=False)
    undecided = models.BooleanField(default=True, editable=False)  # `significant` stays as it was until it is scored
    turned_on = models.JSONField(default=list, editable=False)  # the days on which `significant` changed

    objects: ClassVar = AspectQuerySet.as_manager()

    class Meta:
        ordering = [models.F("department_id").asc(nulls_first=True), "id"]
        verbose_name = _("Environmental aspect")
        verbose_name_plural = _("Environmental aspects")
        indexes = [models.Index(fields=["significant", "department"])]

    def __str__(self) -> str:
        return f"{self.activity} · {self.name}" if self.activity else self.name

    @property
    def is_retired(self) -> bool:
        return self.retired_on is not None and self.retired_on <= timezone.localdate()

    def existed_on(self, day: date) -> bool:
        return self.identified_on <= day and (self.retired_on is None or day < self.retired_on)

    @property
    def lacks_controls(self) -> bool:
        return self.significant and not self.controls.strip()

    def was_significant(self, day: date) -> bool:
        turns_since = sum(turn > day.isoformat() for turn in self.turned_on)
        return self.existed_on(day) and self.significant != bool(turns_since % 2)
