from collections.abc import Sequence

from audits.documents.models import Document, Section
from audits.gaps.coverage import Coverage

Line = tuple[Coverage, list[Section | None]]


def matrix_of(coverages: Sequence[Coverage]) -> tuple[list[Document], list[Line]]:
    """The documents that answer any of these clauses, and for each clause the first section in each."""
    cells = [
        {source.section.revision.document: source.section for source in reversed(each.sources)} for each in coverages
    ]
    documents = sorted(
        {document for row in cells for document in row}, key=lambda each: (each.code, each.title, each.pk)
    )
    return documents, [(each, [*map(row.get, documents)]) for each, row in zip(coverages, cells, strict=True)]
