"""The passages that a person chooses from when confirming a clause."""

from collections.abc import Collection
from dataclasses import dataclass

from audits.documents.models import Section
from audits.gaps.coverage import ClauseCoverage
from audits.gaps.matching.terms import marked
from audits.gaps.models import Match


@dataclass
class Offer:
    section: Section
    text: str
    ticked: bool = False
    match: Match | None = None
    was: Section | None = None  # as it was confirmed, if a new version has rewritten it

    @property
    def place(self) -> str:
        return marked(self.section.place, self.match.shared if self.match else ())


def successor(section: Section) -> Section | None:
    """The same section in the current version: by its words, or else its title, or else its number."""
    if section.revision.is_current:
        return section
    current = Section.objects.current().named().filter(revision__document=section.revision.document_id)
    for field in ("digest", "title", "number"):
        value = getattr(section, field)
        if value and (found := current.filter(**{field: value}).first()):
            return found
    return None


def offers(coverage: ClauseCoverage, posted: Collection[str] | None) -> list[Offer]:
    """What was confirmed, then what is proposed. `posted` is what was ticked on a form that comes back."""
    found: dict[int, Offer] = {}
    for section in coverage.basis:
        if not (current := successor(section)):
            found[section.pk] = Offer(section, "", was=section)
            continue
        was = None if current.digest == section.digest else section
        found[current.pk] = Offer(current, current.whole_text, ticked=True, was=was)
    for index, match in enumerate(coverage.matches):
        ticked = index == 0 and not coverage.confirmation and not match.is_weak
        offer = found.setdefault(match.section_id, Offer(match.section, "", ticked))
        offer.match, offer.text = match, marked(match.passage, match.shared)
    if posted is not None:
        ids = [pk for pk in posted if pk.isdecimal()]
        for section in Section.objects.current().named().filter(pk__in=ids):
            found.setdefault(section.pk, Offer(section, section.whole_text))
        for pk, offer in found.items():
            offer.ticked = str(pk) in posted
    return list(found.values())
