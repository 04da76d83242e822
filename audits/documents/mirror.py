"""The search index holds the sections of current versions. `filing` keeps it so."""

from collections.abc import Iterable, Iterator

from audits.documents.models import Revision, Section
from audits.search import Index, SearchEntry, tag
from audits.text.clause_numbers import prefixes

INDEX = Index("documents_search")


def document_tag(pk: int) -> str:
    return tag("document", pk)


def entries(sections: Iterable[Section]) -> Iterator[SearchEntry]:
    for section in sections:
        document = section.revision.document
        title = section.title if section.position else str(document)
        yield SearchEntry(
            section.pk, section.number, title, section.body, prefixes(section.number), [document_tag(document.pk)]
        )


def all_entries() -> Iterator[SearchEntry]:
    return entries(Section.objects.current().named().iterator())


def mirror(revision: Revision) -> None:
    if revision.is_current:
        INDEX.put(entries(revision.sections.all()))
    else:
        forget(revision)


def forget(revision: Revision) -> None:
    INDEX.remove(revision.sections.values_list("pk", flat=True))
