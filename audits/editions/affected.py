"""The firm's own documents that a new edition bears on."""

from collections import defaultdict
from dataclasses import dataclass, field

from audits.documents.mentions import sections_citing
from audits.documents.models import Document, Mention
from audits.editions.models import Comparison, Link
from audits.gaps.coverage import Source, sources_of
from audits.standards.tree import with_parents


@dataclass
class Affected:
    mentions: list[Mention] = field(default_factory=list)  # of the old edition
    changes: dict[Link, tuple[str, Source]] = field(default_factory=dict)  # an old clause's title, and what answers it


def affected_documents(comparison: Comparison) -> list[tuple[Document, Affected]]:
    """Those that name the old edition, or answer a clause that has changed or has a new number."""
    found: dict[Document, Affected] = defaultdict(Affected)
    for mention in sections_citing(comparison.old.code):
        found[mention.section.revision.document].mentions.append(mention)
    changed = dict(comparison.links.needing_attention().values_list("pk", "old"))
    sources = sources_of([pk for old in changed.values() for pk in old])
    titles = {pk: clause.full_title for pk, clause in with_parents(sources).items()}
    for link in comparison.links.filter(pk__in=[pk for pk, old in changed.items() if sources.keys() & old]):
        answers = ((titles[pk], source) for pk in link.old for source in sources.get(pk, []))
        for title, source in sorted(answers, key=lambda answer: not answer[1].confirmed):
            found[source.section.revision.document].changes.setdefault(link, (title, source))
    return sorted(found.items(), key=lambda pair: (-len(pair[1].changes), str(pair[0])))
