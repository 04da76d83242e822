"""Search over the sections of current versions."""

from audits.documents.mirror import INDEX, document_tag
from audits.documents.models import Document, Section, quotable
from audits.search import Query


class SectionHits:
    """The sections that a query finds, best first. Count it or slice it."""

    def __init__(self, query: str, document: Document | None = None) -> None:
        filters = [[document_tag(document.pk)]] if document else []
        self.matches = INDEX.search(Query(query), *filters)

    def __len__(self) -> int:
        return len(self.matches)

    def __getitem__(self, part: slice) -> list[Section]:
        ids, highlighter = self.matches[part], self.matches.highlighter
        sections = Section.objects.named().in_bulk(ids)
        for section in sections.values():
            section.marked_title = highlighter.marked(section.place)
            section.marked_snippet = highlighter.marked(highlighter.snippet(quotable(section.body)))
        return [sections[pk] for pk in ids if pk in sections]
