"""The firm's own documents that a new edition bears on."""

from collections import defaultdict
from dataclasses import dataclass, field

from audits.comparison.coverage import documents_for
from audits.documents.mentions import sections_citing
from audits.documents.models import Document, Mention, Section
from audits.editions.models import Comparison, Link
from audits.editions.showing import needing_attention


@dataclass
class Affected:
    mentions: list[Mention] = field(default_factory=list)  # of the old edition
    # For each change, the section that answers the old clause, and whether a person has confirmed that it does.
    sections: dict[Link, tuple[Section, bool]] = field(default_factory=dict)


def affected_documents(comparison: Comparison) -> list[tuple[Document, Affected]]:
    """Those that name the old edition, or answer a clause that has changed or has a new number."""
    found: dict[Document, Affected] = defaultdict(Affected)
    for mention in sections_citing(comparison.old.code):
        found[mention.section.revision.document].mentions.append(mention)
    sources = documents_for(comparison.old)
    changed = needing_attention(comparison).values_list("pk", "old")
    for link in comparison.links.filter(pk__in=[pk for pk, old in changed if not sources.keys().isdisjoint(old)]):
        own = (source for pk in link.old for source in sources.get(pk, []))
        for source in sorted(own, key=lambda source: not source.confirmed):
            found[source.section.revision.document].sections.setdefault(link, (source.section, source.confirmed))
    return sorted(found.items(), key=lambda pair: (-len(pair[1].sections), str(pair[0])))
