from collections.abc import Mapping
from datetime import date
from itertools import combinations
from math import prod
from typing import ClassVar, Self

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import lazy
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from django_stubs_ext import StrOrPromise

from audits.common.language import list_of
from audits.common.models import Record
from audits.registers.models.entries import EntryQuerySet, RegisterEntry
from audits.registers.numbers import DECIMAL_PLACES, format_number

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


def combined_choices(labels: Mapping[str, StrOrPromise]) -> list[tuple[str, StrOrPromise]]:
    """A choice for each combination of the letters, since one aspect can be both normal and abnormal ("NA")."""
    lazy_list_of = lazy(list_of, str)
    choices: list[tuple[str, StrOrPromise]] = []
    for size in range(1, len(labels) + 1):
        for letters in combinations(labels, size):
            choices.append(("".join(letters), lazy_list_of([labels[letter] for letter in letters])))
    return choices


class ScoringRule(Record):
    """How the firm decides which aspects are significant. The table has one row at most."""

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
        sign = " + " if self.method == self.Method.SUM else " × "
        return sign.join(self.order)

    @property
    def condition(self) -> str:
        """When an aspect is significant, in words."""
        conditions = []
        if self.threshold is not None:
            conditions.append(f"{self.formula} ≥ {format_number(self.threshold)}")
        if self.any_highest:
            conditions.append(str(_("any factor at its highest score")))
        return " / ".join(conditions)

    def total(self, scores: Mapping[str, float]) -> float | None:
        """None until every factor has a score on its scale."""
        values = [scores[name] for name in self.order if name in scores and scores[name] <= self.factors[name]]
        if not values or len(values) < len(self.order):
            return None
        if self.method == self.Method.SUM:
            total = sum(values)
        elif self.method == self.Method.PRODUCT:
            total = prod(values)
        else:
            total = values[0] * max(values[1:])
        return round(total, DECIMAL_PLACES)

    def is_significant(self, scores: Mapping[str, float]) -> bool | None:
        """None when the scores are too incomplete to tell."""
        if self.any_highest and any(scores.get(name) == highest for name, highest in self.factors.items()):
            return True
        total = self.total(scores)
        if total is None:
            return None
        return self.threshold is not None and total >= self.threshold


class AspectQuerySet(EntryQuerySet):
    def current(self) -> Self:
        return self.filter(Q(retired_on=None) | Q(retired_on__gt=timezone.localdate()))

    def existing_on(self, day: date) -> Self:
        return self.filter(Q(retired_on=None) | Q(retired_on__gt=day), identified_on__lte=day)


class Aspect(RegisterEntry):
    class Override(models.TextChoices):
        SIGNIFICANT = "yes", _("Significant")
        NOT_SIGNIFICANT = "no", _("Not significant")

    activity = models.CharField(_("Activity, product or service"), max_length=300, blank=True)
    name = models.CharField(_("Environmental aspect"), max_length=300)
    impact = models.CharField(_("Environmental impact"), max_length=300, blank=True)
    stage = models.CharField(_("Life-cycle stage"), max_length=100, blank=True)
    tense = models.CharField(
        pgettext_lazy("aspect", "Time"), max_length=3, choices=combined_choices(TENSES), blank=True
    )
    condition = models.CharField(
        pgettext_lazy("aspect", "Condition"), max_length=3, choices=combined_choices(CONDITIONS), blank=True
    )
    reach = models.CharField(_("Control or influence"), max_length=2, choices=combined_choices(REACHES), blank=True)
    scores = models.JSONField(_("Scores"), default=dict)  # by the factor's name
    override = models.CharField(_("Direct judgement"), max_length=3, choices=Override, blank=True)
    override_reason = models.TextField(_("Reason for the judgement"), blank=True)
    controls = models.TextField(_("Controls"), blank=True)
    identified_on = models.DateField(_("Identified on"), default=timezone.localdate)
    retired_on = models.DateField(_("No longer exists from"), null=True, blank=True)

    # Worked out from the scoring rule, and stored so that lists can filter on them.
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
        if not self.existed_on(day):
            return False
        significant = self.significant
        for changed_on in self.turned_on:
            if changed_on > day.isoformat():
                significant = not significant  # undo each later change
        return significant
