"""The search index follows every clause. Signals cover single writes; bulk writes call `mirror` themselves."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from audits.search import Index, SearchEntry, tag
from audits.standards.models import Clause, Standard
from audits.text.clause_numbers import prefixes
from audits.text.tokens import index_tokens

INDEX = Index("standards_search")

BodyTokens = Mapping[str, str]  # by the text that they were made from


def standard_tag(pk: int) -> str:
    return tag("standard", pk)


def tokens_of(bodies: Iterable[str]) -> BodyTokens:
    """The slow part of indexing, to be done before the transaction."""
    return {body: index_tokens(body) for body in bodies}


def entries(clauses: Sequence[Clause], tokens: BodyTokens | None = None) -> Iterator[SearchEntry]:
    loaded = {clause.pk: clause for clause in clauses}
    for clause in clauses:
        if clause.parent_id in loaded:
            clause.parent = loaded[clause.parent_id]
        within = [*prefixes(clause.number), *(ancestor.number for ancestor in clause.ancestors())]
        title = " | ".join([clause.title, *sorted(clause.translations.values())])
        yield SearchEntry(
            clause.pk,
            clause.number,
            title,
            clause.body,
            within=within,
            tags=[standard_tag(clause.standard_id)],
            is_stub=not (clause.page or clause.body),
            body_tokens=tokens.get(clause.body) if tokens else None,
        )


def all_entries() -> Iterator[SearchEntry]:
    for standard in Standard.objects.only("pk"):
        yield from entries(list(standard.clauses.all()))


def mirror(clauses: Sequence[Clause], tokens: BodyTokens | None = None) -> None:
    INDEX.put(entries(clauses, tokens))


@receiver(post_save, sender=Clause)
def _saved(instance: Clause, created: bool, raw: bool, update_fields: frozenset[str] | None, **details: object) -> None:
    if raw:  # being restored: its parent may not be there yet, and the index is rebuilt afterwards
        return
    # The entries of the clauses it contains carry its number, for searches scoped to it.
    renumbered = not created and (not update_fields or "number" in update_fields)
    mirror(list(instance.subtree()) if renumbered else [instance])


@receiver(post_delete, sender=Clause)
def _deleted(instance: Clause, **details: object) -> None:
    INDEX.remove([instance.pk])
