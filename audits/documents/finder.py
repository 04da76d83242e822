"""Search over the sections of current versions."""

from typing import Any

from audits.documents.mirror import INDEX, document_tag
from audits.documents.models import Document, Section, quotable
from audits.search import Query


class Hits:
    """The sections that a query finds, best first, with `marked_title` and `marked_snippet`. Count it or slice it."""

    def __init__(self, query: str, document: Document | None = None) -> None:
        self.matches = INDEX.search(Query(query), *([[document_tag(document.pk)]] if document else []))

    def __len__(self) -> int:
        return len(self.matches)

    def __getitem__(self, part: slice) -> list[Section]:
        ids, highlighter = self.matches[part], self.matches.highlighter
        sections: dict[int, Any] = Section.objects.named().in_bulk(ids)
        for section in sections.values():
            section.marked_title = highlighter.marked(section.place)
            section.marked_snippet = highlighter.marked(highlighter.snippet(quotable(section.body)))
        return [sections[pk] for pk in ids if pk in sections]
