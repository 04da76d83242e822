from typing import NamedTuple

from django.db import models
from django.db.models import Count, F, Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from audits.accounts.models import User
from audits.campaigns.models import Audit
from audits.common.addresses import address
from audits.common.language import short_language
from audits.common.models import Record
from audits.standards.edition_maps.catalog import EditionMap, map_between
from audits.standards.models import Standard

LINKS_A_PAGE = 20


class LinkChange(models.TextChoices):
    CHANGED = "changed", pgettext_lazy("edition", "Changed")
    ADDED = "added", pgettext_lazy("edition", "Added")
    REMOVED = "removed", pgettext_lazy("edition", "Removed")
    SPLIT = "split", pgettext_lazy("edition", "Split")
    MERGED = "merged", pgettext_lazy("edition", "Merged")
    SAME = "same", pgettext_lazy("edition", "Same")


class LinkBasis(models.TextChoices):
    """What a link rests on."""

    TEXT = "text", _("From the two texts")
    GUESS = "guess", _("A guess: the texts are only faintly alike")
    TITLE = "title", _("From the titles alone; the texts were not compared")
    MAP = "map", _("From the shipped map; the texts were not compared")
    NUMBER = "number", _("The same edition, paired by number")
    REMAINDER = "remainder", _("Left over from a correction")
    PERSON = "person", _("Corrected by a person")


class ComparisonQuerySet(QuerySet["Comparison"]):
    def visible_to(self, user: User) -> "ComparisonQuerySet":
        return self if user.sees_everything else self.none()


class Comparison(Record):
    old = models.ForeignKey(Standard, models.PROTECT, related_name="+", verbose_name=_("Old edition"))
    new = models.ForeignKey(Standard, models.PROTECT, related_name="+", verbose_name=_("New edition"))
    ends_on = models.DateField(_("End of the transition"), null=True, blank=True)
    assessment = models.ForeignKey(
        Audit, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("Transition assessment")
    )
    # The state of both standards when the links were last worked out, and how many clauses were left out.
    fingerprint = models.TextField(editable=False)
    uncompared = models.PositiveIntegerField(default=0, editable=False)

    objects = ComparisonQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]
        verbose_name = _("Comparison of editions")
        constraints = [models.UniqueConstraint(fields=["old", "new"], name="compared_once")]

    def __str__(self) -> str:
        return f"{self.old} → {self.new}"

    def get_absolute_url(self) -> str:
        return reverse("editions:detail", args=[self.pk])

    @property
    def map(self) -> EditionMap | None:
        return map_between(self.old.outline, self.new.outline)

    @property
    def caveats(self) -> list[str]:
        return [caveat[short_language()] for caveat in self.map.caveats] if self.map else []

    def tally(self) -> list[tuple[LinkChange, int]]:
        counts = dict(self.links.order_by().values_list("change").annotate(Count("pk")))
        return [(change, counts.get(change, 0)) for change in LinkChange]


class ConfirmedLinks(NamedTuple):
    confirmed: int
    total: int


class LinkQuerySet(QuerySet["Link"]):
    def needing_attention(self) -> "LinkQuerySet":
        """All but those that are plainly the same, under the same number."""
        return self.exclude(~Q(state=Link.State.RECHECK), change=LinkChange.SAME, old_names=F("new_names"), note="")

    def progress(self) -> dict[int, ConfirmedLinks]:
        """By comparison, how many need attention and how many of those are confirmed."""
        by_comparison = self.needing_attention().order_by().values_list("comparison")
        counts = by_comparison.annotate(confirmed=Count("pk", filter=Q(state=Link.State.CONFIRMED)), total=Count("pk"))
        return {comparison: ConfirmedLinks(confirmed, total) for comparison, confirmed, total in counts}


class Link(Record):
    """Clauses of the two editions that correspond. A clause is in one link at most."""

    class State(models.TextChoices):
        PROPOSED = "proposed", pgettext_lazy("edition", "To confirm")
        CONFIRMED = "confirmed", pgettext_lazy("edition", "Confirmed")
        RECHECK = "recheck", _("Changed since it was confirmed")

    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="links", editable=False)
    # Ids, not keys: a link follows the standards, and must not keep a misread clause from being merged or dropped.
    old = models.JSONField(default=list, editable=False)
    new = models.JSONField(default=list, editable=False)
    old_names = models.TextField(_("Old edition"), blank=True)
    new_names = models.TextField(_("New edition"), blank=True)
    change = models.CharField(pgettext_lazy("edition", "Change"), max_length=10, choices=LinkChange)
    basis = models.CharField(max_length=10, choices=LinkBasis, editable=False)
    position = models.PositiveIntegerField(default=0, editable=False)
    moved = models.BooleanField(default=False, editable=False)
    note = models.TextField(_("What it means for us"), blank=True)
    state = models.CharField(_("Status"), max_length=10, choices=State, default=State.PROPOSED)
    confirmed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", editable=False)
    confirmed_on = models.DateField(null=True, editable=False)
    digest = models.CharField(max_length=64, editable=False)  # of the clauses' wording

    objects = LinkQuerySet.as_manager()

    class Meta:
        ordering = ["position"]
        verbose_name = _("Link between clauses")
        indexes = [models.Index(fields=["comparison", "position"])]

    def __str__(self) -> str:
        return f"{self.old_names or '—'} → {self.new_names or '—'}"

    def get_absolute_url(self) -> str:
        return address("editions:edit_link", self.comparison_id, self.pk)

    @property
    def page(self) -> int:
        """The page that it is on, when all the links of its comparison are listed."""
        return self.position // LINKS_A_PAGE + 1

    @property
    def renumbered(self) -> bool:
        return len(self.old) == len(self.new) and self.old_names != self.new_names

    @property
    def is_settled_same(self) -> bool:
        return self.change == LinkChange.SAME and self.state != self.State.RECHECK

    @property
    def is_only_renumbered(self) -> bool:
        return self.is_settled_same and self.renumbered
