"""Links as a reader sees them: both texts with what differs, and the notes on the change."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q

from audits.common.language import short_language
from audits.editions.alignment.difference import Pieces, differences
from audits.editions.models import Comparison, Link
from audits.editions.proposing import Edition
from audits.standards.edition_maps.catalog import step_between
from audits.standards.models import Clause
from audits.text.clause_numbers import typed_numbers


@dataclass(frozen=True)
class Marked:
    clause: Clause
    title: Pieces
    body: Pieces


@dataclass
class Shown:
    comparison: Comparison
    link: Link
    old: list[Clause]
    new: list[Clause]

    @property
    def notes(self) -> list[str]:
        """The shipped ones. Each says which step or clause it is about, where that is not plain."""
        if not (shipped := self.comparison.map):
            return []
        found = shipped.notes([each.number for each in self.old], [each.number for each in self.new])
        notes = []
        for note in found:
            step = "" if note.step == step_between(shipped.old, shipped.new) else f"[{note.step}] "
            number = f"{note.number} " if note.number and len(found) > 1 else ""
            notes.append(step + number + note.text[short_language()])
        return notes

    @property
    def leading(self) -> Clause:
        return (self.new or self.old)[0]

    @cached_property
    def marked(self) -> tuple[list[Marked], list[Marked]]:
        """Words are marked only where both sides have text in one language."""
        sides = self.old, self.new
        alike = self.comparison.old.language == self.comparison.new.language
        if alike and all(any(each.body or each.page for each in side) for side in sides):
            old, new = differences(
                *(tuple(text for each in side for text in (each.title, each.body)) for side in sides)
            )
        else:
            old, new = ([[(False, text)] * bool(text) for c in side for text in (c.heading, c.body)] for side in sides)
        return list(map(Marked, self.old, old[::2], old[1::2])), list(map(Marked, self.new, new[::2], new[1::2]))


def shown(comparison: Comparison, links: Iterable[Link]) -> list[Shown]:
    links = list(links)
    old = Edition(comparison.old, {pk for link in links for pk in link.old}).clauses
    new = Edition(comparison.new, {pk for link in links for pk in link.new}).clauses
    return [Shown(comparison, link, [old[pk] for pk in link.old], [new[pk] for pk in link.new]) for link in links]


def mentioning(comparison: Comparison, typed: str) -> list[int]:
    """The links with a clause that has this number or lies under it, or else has these words."""
    wanted = Q(title__icontains=typed) | Q(body__icontains=typed) | Q(translations__zh__icontains=typed)
    if numbers := typed_numbers(typed):
        by_number = (Q(number__iexact=number) | Q(number__istartswith=f"{number}.") for number in numbers)
        wanted = Q(*by_number, _connector=Q.OR)
    clauses = Clause.objects.filter(wanted, standard__in=[comparison.old_id, comparison.new_id])
    found = set(clauses.values_list("pk", flat=True))
    return [pk for pk, old, new in comparison.links.values_list("pk", "old", "new") if not found.isdisjoint(old + new)]
