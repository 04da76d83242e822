"""Putting extracted clauses onto a standard in place, so that records keep pointing at the same rows."""

import hashlib
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from typing import TypeVar

from django.db.models import CASCADE, ForeignObjectRel

from audits import extraction
from audits.accounts.models import User
from audits.common import history
from audits.standards.mirror import mirror
from audits.standards.models import Clause, Standard
from audits.standards.tree import rearrange
from audits.text.characters import without_spaces
from audits.text.numbering import CHINESE_LAW, Rank, read_number

WORDING = ["number", "title", "body", "kind", "ocr", "doubtful"]
PLACE = ["page", "last_page", "boxes"]

AnyClause = TypeVar("AnyClause", Clause, extraction.Clause)  # stored, or just read


def _digest(read: extraction.Clause) -> str:
    text = without_spaces(f"{read.number}|{read.title}|{read.body}")
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def _name(clause: AnyClause, parent_of: Callable[[AnyClause], AnyClause | None]) -> str:
    """A name that stays the same when the PDF is read again, or another printing is read."""
    law, parent = read_number(clause.number, CHINESE_LAW), parent_of(clause)
    if law and law.rank != Rank.ARTICLE and parent and parent.number:
        return f"{_name(parent, parent_of)}/{clause.number}"  # every chapter has a 第一节
    return clause.number or clause.title


def _rows_for(found: Sequence[extraction.Clause], before: list[Clause], standard: Standard) -> dict[int, Clause]:
    """The stored row, or a new one, for each clause found, by its index.

    A person's deletion or new number holds only for the very text that they saw: in a better copy of the PDF, the
    same number is the real clause.
    """

    def stored_parent(clause: Clause) -> Clause | None:
        return stored.get(clause.parent_id)

    def read_parent(read: extraction.Clause) -> extraction.Clause | None:
        return None if read.parent_index is None else found[read.parent_index]

    stored: dict[int | None, Clause] = {clause.pk: clause for clause in before}
    digests = {index: digest for index, read in enumerate(found) if (digest := _digest(read)) not in standard.dropped}
    corrected = {clause.as_read: clause for clause in before if clause.edited}
    same_text = {index: corrected.pop(digest) for index, digest in digests.items() if digest in corrected}
    taken = set(same_text.values())
    by_name: dict[str, deque[Clause]] = defaultdict(deque)
    for clause in before:
        if clause not in taken:
            by_name[_name(clause, stored_parent)].append(clause)
    rows = {}
    for index, digest in digests.items():
        same_name = by_name[_name(found[index], read_parent)]
        if index in same_text:
            rows[index] = same_text[index]
        elif same_name:
            rows[index] = same_name.popleft()
        else:
            rows[index] = Clause(standard=standard)
        rows[index].as_read = digest
    return rows


def fill(standard: Standard, found: Sequence[extraction.Clause], by: User | None, *, keep_edits: bool) -> None:
    before = list(standard.clauses.all())
    placed: dict[int | None, Clause] = {}
    for position, (index, clause) in enumerate(_rows_for(found, before, standard).items()):
        read = found[index]
        if not (clause.edited and keep_edits):
            _take_wording(clause, read, standard, by)
        elif not (clause.page or clause.body):  # an outline's title was corrected before there was any text
            clause.body = read.body
        _take_place(clause, read, placed.get(read.parent_index), position)
        placed[index] = clause

    order = list(placed.values())
    reused = [clause for clause in order if clause.pk]
    Clause.objects.create_tree([clause for clause in order if not clause.pk])
    fields = [*WORDING, *PLACE, "parent", "position", "level", "translations", "edited", "as_read", "version"]
    Clause.objects.bulk_update(reused, fields, batch_size=50)
    mirror(order)
    if len(reused) < len(before) or standard.dropped or any(clause.edited for clause in reused):
        rearrange(_with_leftovers(order, before, standard, keep_edits))


def _take_place(clause: Clause, read: extraction.Clause, parent: Clause | None, position: int) -> None:
    """Its place in the PDF and in the tree."""
    clause.page = read.page
    clause.boxes = [[page, *(round(edge, 4) for edge in edges)] for page, *edges in read.boxes]
    clause.last_page = max([read.page, *(box[0] for box in read.boxes)])
    clause.parent, clause.position = parent, position
    clause.level = parent.level + 1 if parent else 1


def _take_wording(clause: Clause, read: extraction.Clause, standard: Standard, by: User | None) -> None:
    wording = {name: getattr(read, name) for name in WORDING}
    if clause.edited:  # a person's text stays in the history
        history.update(clause, by, edited=False, **wording)
    for name, value in wording.items():
        setattr(clause, name, value)
    clause.version += 1
    clause.translations = standard.translations_of(clause.number)


def _with_leftovers(order: list[Clause], before: list[Clause], standard: Standard, keep_edits: bool) -> list[Clause]:
    """Clauses that this PDF lacks stay, after their old neighbours, if a person wrote them or anything cites them."""
    present, cited = set(order), _cited(standard)
    outline = standard.shipped.clauses if standard.shipped else {}
    following: dict[Clause | None, list[Clause]] = {}
    anchor, unwanted = None, []
    for clause in before:
        if clause in present:
            anchor = clause
        elif clause.edited and keep_edits:
            following.setdefault(anchor, []).append(clause)
        elif clause.pk in cited or clause.number in outline:
            following.setdefault(anchor, []).append(clause)
            clause.page, clause.last_page, clause.boxes, clause.doubtful = None, None, [], bool(clause.body)
            clause.save(update_fields=[*PLACE, "doubtful"])
        else:
            unwanted.append(clause.pk)
    Clause.objects.filter(pk__in=unwanted).delete()
    merged = following.get(None, [])
    for clause in order:
        merged += [clause, *following.get(clause, [])]
    return merged


def _cited(standard: Standard) -> set[int]:
    """The ids of its clauses that any other record refers to."""
    cited: set[int] = set()
    for relation in Clause._meta.get_fields(include_hidden=True):
        if isinstance(relation, ForeignObjectRel) and _is_citation(relation):
            name = relation.field.name
            citing = relation.field.model._base_manager.filter(**{f"{name}__standard": standard})
            cited.update(citing.values_list(name, flat=True).distinct())
    return cited


def _is_citation(relation: ForeignObjectRel) -> bool:
    """What is deleted with its clause, such as a proposed match, can be worked out again and is no citation."""
    model = relation.field.model
    if model is Clause or relation.many_to_many:  # a many-to-many relation is met again, as its link table
        return False
    is_link_table = bool(model._meta.auto_created)
    return is_link_table or relation.on_delete is not CASCADE
