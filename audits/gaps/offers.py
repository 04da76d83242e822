"""The passages that a person chooses from when confirming a clause."""

from collections.abc import Collection
from dataclasses import dataclass

from audits.documents.models import Section
from audits.gaps.coverage import Coverage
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
    ways = [{"digest": section.digest}, {"title": section.title}, {"number": section.number}]
    return next((found for way in ways if all(way.values()) and (found := current.filter(**way).first())), None)


def offers(coverage: Coverage, posted: Collection[str] | None) -> list[Offer]:
    """What was confirmed, then what is proposed. `posted` is what was ticked on a form that comes back."""
    found: dict[int, Offer] = {}
    for section in coverage.basis:
        now = successor(section)
        was = None if now and now.digest == section.digest else section
        shown = now or section
        found[shown.pk] = Offer(shown, now.whole_text if now else "", bool(now), was=was)
    for place, match in enumerate(coverage.matches):
        ticked = not coverage.confirmation and not place and not match.is_weak
        offer = found.setdefault(match.section_id, Offer(match.section, "", ticked))
        offer.match, offer.text = match, marked(match.passage, match.shared)
    if posted is not None:
        for section in Section.objects.current().named().filter(pk__in=[pk for pk in posted if pk.isdecimal()]):
            found.setdefault(section.pk, Offer(section, section.whole_text))
        for pk, offer in found.items():
            offer.ticked = str(pk) in posted
    return list(found.values())
