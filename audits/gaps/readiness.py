"""What a gap analysis adds up to. A row with no verdict is never counted as met, nor is one that is partly met."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from audits.campaigns.models import Audit, Citation, Item
from audits.reports.charts import MOST_BARS, Bars, Series
from audits.standards.checklist import Verdict
from audits.standards.models import Clause
from audits.standards.tree import chapters_of

GAPS = [Verdict.NONCONFORMING, Verdict.PARTIAL]
GRAVEST_FIRST = [*GAPS, "", Verdict.CONFORMING, Verdict.NOT_APPLICABLE]  # of the rows on one clause
SCALE = [Verdict.NONCONFORMING, Verdict.PARTIAL, Verdict.CONFORMING]
SHOWN = [Verdict.CONFORMING, Verdict.PARTIAL, Verdict.NONCONFORMING, ""]


def label_of(verdict: str) -> str:
    return str(Verdict(verdict).label) if verdict else _("Not assessed")


@dataclass
class Tally:
    name: str = ""
    counts: Counter[str] = field(default_factory=Counter)

    @property
    def applicable(self) -> int:
        return self.counts.total() - self.counts[Verdict.NOT_APPLICABLE]

    @property
    def percent(self) -> int | None:
        """Rounded down, so that 100 means all."""
        return 100 * self.counts[Verdict.CONFORMING] // self.applicable if self.applicable else None

    @property
    def ready(self) -> str:
        return "–" if self.percent is None else f"{self.percent}%"

    @property
    def figures(self) -> list[tuple[str, str, int]]:
        return [(verdict, label_of(verdict), self.counts[verdict]) for verdict in [*SHOWN, Verdict.NOT_APPLICABLE]]


@dataclass(frozen=True)
class Shift:
    clause: Clause
    before: str
    now: str

    @property
    def labels(self) -> tuple[str, str]:
        return label_of(self.before), label_of(self.now)

    @property
    def direction(self) -> str:
        if self.before not in SCALE or self.now not in SCALE:
            return ""
        return _("Better") if SCALE.index(Verdict(self.now)) > SCALE.index(Verdict(self.before)) else _("Worse")


def earlier_assessments(audit: Audit) -> QuerySet[Audit]:
    """Latest first. Only those of the same edition compare: a number may mean something else in another."""
    before = Q(starts_on__lt=audit.starts_on) | Q(starts_on=audit.starts_on, pk__lt=audit.pk)
    begun = Exists(Item.objects.filter(audit=OuterRef("pk")).exclude(verdict=""))
    return Audit.objects.filter(before, begun, kind=Audit.Kind.GAP, standards__in=audit.standards.all()).distinct()


class Readiness:
    def __init__(self, audit: Audit, earlier: Audit | None = None) -> None:
        self.audit = audit
        self.earlier = Readiness(earlier) if earlier else None
        self.verdicts = dict(audit.items.values_list("pk", "verdict"))
        self.cited = list(Citation.objects.filter(item__audit=audit).order_by("id").values_list("item", "clause"))
        self.total = Tally(_("Total"), Counter(self.verdicts.values()))

    @cached_property
    def chapters(self) -> dict[int | None, Tally]:
        """In the standards' order. A row counts once, in the chapter of its first clause."""
        first = dict(reversed(self.cited))
        chapters = chapters_of(first.values())
        counts: dict[int | None, Counter[str]] = defaultdict(Counter)
        for item, verdict in self.verdicts.items():
            counts[chapters[first[item]].pk if item in first else None][verdict] += 1
        several = len({each.standard_id for each in chapters.values()}) > 1
        names: dict[int | None, str] = {
            each.pk: f"{each.standard.code} {each}" if several else str(each)
            for each in dict.fromkeys(chapters.values())
        }
        return {pk: Tally(name, counts[pk]) for pk, name in (names | {None: _("Other")}).items() if pk in counts}

    def before(self, chapter: int | None) -> Tally:
        return self.earlier.chapters.get(chapter, Tally()) if self.earlier else Tally()

    @cached_property
    def chart(self) -> Bars | None:
        tallies = list(self.chapters.values())
        if not 0 < len(tallies) <= MOST_BARS:
            return None
        series = [
            Series(label_of(verdict), [each.counts[verdict] for each in tallies], tone=verdict or "open")
            for verdict in SHOWN
        ]
        notes = [f"{self.before(pk).ready} → " * bool(self.earlier) + each.ready for pk, each in self.chapters.items()]
        return Bars(_("Readiness by chapter"), [each.name for each in tallies], series, shares=True, notes=notes)

    @property
    def gaps(self) -> QuerySet[Item]:
        """With the rows that have been put right but still have actions open."""
        acted_on = Item.actions.through.objects.filter(item__audit=self.audit, action__state="open").values("item")
        found = self.audit.items.filter(Q(verdict__in=GAPS) | Q(pk__in=acted_on))
        return found.prefetch_related("actions__owner")

    @cached_property
    def by_clause(self) -> dict[int, str]:
        found = defaultdict(list)
        for item, clause in self.cited:
            found[clause].append(self.verdicts.get(item, ""))
        return {clause: min(verdicts, key=GRAVEST_FIRST.index) for clause, verdicts in found.items()}

    @cached_property
    def shifts(self) -> list[Shift]:
        """The clauses whose status differs from the earlier assessment's."""
        if not self.earlier:
            return []
        before, now = self.earlier.by_clause, self.by_clause
        changed = [pk for pk in now if now[pk] and before.get(pk, "") != now[pk]]
        clauses = Clause.objects.filter(pk__in=changed).defer("boxes")
        return [Shift(clause, before.get(clause.pk, ""), now[clause.pk]) for clause in clauses]
