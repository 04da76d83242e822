"""The firm's own documents that a new edition affects."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from audits.documents.mentions import sections_citing
from audits.documents.models import Document, Mention
from audits.editions.models import Comparison, Link
from audits.gaps.coverage import AnsweringSection, sources_of
from audits.standards.tree import with_parents


class AnsweredClause(NamedTuple):
    title: str  # of the old clause
    source: AnsweringSection


@dataclass
class DocumentImpact:
    mentions: list[Mention] = field(default_factory=list)  # of the old edition
    changes: dict[Link, AnsweredClause] = field(default_factory=dict)


def affected_documents(comparison: Comparison) -> list[tuple[Document, DocumentImpact]]:
    """Those that name the old edition, or answer a clause that has changed or has a new number."""
    found: dict[Document, DocumentImpact] = defaultdict(DocumentImpact)
    for mention in sections_citing(comparison.old.code):
        found[mention.section.revision.document].mentions.append(mention)
    changed = dict(comparison.links.needing_attention().values_list("pk", "old"))
    sources = sources_of([pk for old in changed.values() for pk in old])
    titles = {pk: clause.full_title for pk, clause in with_parents(sources).items()}
    answered = [link for link, old in changed.items() if any(pk in sources for pk in old)]
    for link in comparison.links.filter(pk__in=answered):
        answers = [AnsweredClause(titles[pk], source) for pk in link.old for source in sources.get(pk, [])]
        confirmed_first = sorted(answers, key=lambda answer: not answer.source.confirmed)
        for answer in confirmed_first:
            found[answer.source.section.revision.document].changes.setdefault(link, answer)
    most_changes_first = sorted(found, key=lambda document: (-len(found[document].changes), str(document)))
    return [(document, found[document]) for document in most_changes_first]
