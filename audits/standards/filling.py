"""Putting extracted clauses onto a standard in place, so that records keep pointing at the same rows."""

import hashlib
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from typing import Any

from django.db.models import CASCADE

from audits import extraction
from audits.accounts.models import User
from audits.common import history
from audits.standards.mirror import mirror
from audits.standards.models import Clause, Standard
from audits.standards.tree import rearrange
from audits.text.numerals import LAW

WORDING = ["number", "title", "body", "kind", "ocr", "doubtful"]
PLACE = ["page", "last_page", "boxes"]


def _digest(read: extraction.Clause) -> str:
    return hashlib.sha256("".join(f"{read.number}|{read.title}|{read.body}".split()).encode()).hexdigest()[:32]


def _name(clause: Any, parent_of: Callable[[Any], Any]) -> str:
    """What another reading, or another printing, would call this clause too."""
    law, parent = LAW.match(clause.number), parent_of(clause)
    if law and law[2] != "条" and parent and parent.number:
        return f"{_name(parent, parent_of)}/{clause.number}"  # every chapter has a 第一节
    return clause.number or clause.title


def _rows_for(found: Sequence[extraction.Clause], before: list[Clause], standard: Standard) -> dict[int, Clause]:
    """The stored row, or a new one, for each clause found, by its index.

    A person's deletion or new number holds only for the very text that they saw: in a better copy of the PDF, the
    same number is the real clause.
    """
    digests = {index: digest for index, read in enumerate(found) if (digest := _digest(read)) not in standard.dropped}
    corrected = {clause.as_read: clause for clause in before if clause.edited}
    same = {index: corrected.pop(digest) for index, digest in digests.items() if digest in corrected}
    stored, taken = {clause.pk: clause for clause in before}, set(same.values())
    by_name: dict[str, deque[Clause]] = defaultdict(deque)
    for clause in before:
        if clause not in taken:
            by_name[_name(clause, lambda each: stored.get(each.parent_id))].append(clause)
    rows = {}
    for index, digest in digests.items():
        named = by_name[
            _name(found[index], lambda each: None if each.parent_index is None else found[each.parent_index])
        ]
        rows[index] = same.get(index) or (named.popleft() if named else Clause(standard=standard))
        rows[index].as_read = digest
    return rows


def fill(standard: Standard, found: Sequence[extraction.Clause], by: User | None, *, keep_edits: bool) -> None:
    before = list(standard.clauses.all())
    placed: dict[int | None, Clause] = {}
    for index, clause in _rows_for(found, before, standard).items():
        read, placed[index] = found[index], clause
        if not (clause.edited and keep_edits):
            _take_wording(clause, read, standard, by)
        elif not (clause.page or clause.body):  # an outline's title was corrected before there was any text
            clause.body = read.body
        clause.page, clause.boxes = read.page, [[box[0], *(round(edge, 4) for edge in box[1:])] for box in read.boxes]
        clause.last_page = max([read.page, *(box[0] for box in read.boxes)])
        clause.parent, clause.position = placed.get(read.parent_index), len(placed) - 1
        clause.level = clause.parent.level + 1 if clause.parent else 1

    order = list(placed.values())
    reused = [clause for clause in order if clause.pk]
    Clause.objects.create_tree([clause for clause in order if not clause.pk])
    fields = [*WORDING, *PLACE, "parent", "position", "level", "translations", "edited", "as_read", "version"]
    Clause.objects.bulk_update(reused, fields, batch_size=50)
    mirror(order)
    if len(reused) < len(before) or standard.dropped or any(clause.edited for clause in reused):
        rearrange(_with_leftovers(order, before, standard, keep_edits))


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
    return following.get(None, []) + [each for clause in order for each in [clause, *following.get(clause, [])]]


def _cited(standard: Standard) -> set[int]:
    cited: set[int] = set()
    for relation in Clause._meta.get_fields(include_hidden=True):
        if (relation.one_to_many or relation.one_to_one) and _holds_back(relation):
            name = relation.field.name  # type: ignore[union-attr]
            citing = relation.related_model._base_manager.filter(**{f"{name}__standard": standard})  # type: ignore[union-attr]
            cited.update(citing.values_list(name, flat=True).distinct())
    return cited


def _holds_back(relation: Any) -> bool:
    """What is declared to go with its clause, such as a proposed match, is worked out again and cites nothing."""
    model = relation.related_model
    return model is not Clause and (relation.on_delete is not CASCADE or bool(model._meta.auto_created))
