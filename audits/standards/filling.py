"""Putting extracted clauses onto a standard in place, so that records keep pointing at the same rows."""

from collections import Counter
from collections.abc import Sequence

from audits import extraction
from audits.accounts.models import User
from audits.common import history
from audits.extraction.numbers import LAW
from audits.standards.mirror import mirror
from audits.standards.models import Clause, Standard
from audits.standards.tree import rearrange

WORDING = ["number", "title", "body", "kind", "ocr", "doubtful"]
PLACE = ["page", "last_page", "boxes"]


def source_keys(found: Sequence[extraction.Clause]) -> list[str]:
    """A name for each clause that another reading, or another printing, would give it too."""
    keys: list[str] = []
    seen: Counter[str] = Counter()
    for clause in found:
        key = clause.number or clause.title
        law = LAW.match(clause.number)
        if law and law[2] != "条" and clause.parent and clause.parent_index is not None:
            key = f"{keys[clause.parent_index]}/{key}"  # every chapter has a 第一节
        seen[key] += 1
        keys.append(key if key and seen[key] == 1 else f"{key}#{seen[key]}")
    return keys


def fill(standard: Standard, found: Sequence[extraction.Clause], by: User | None, *, keep_edits: bool) -> None:
    before = list(standard.clauses.all())
    known = {clause.source_key: clause for clause in before}
    placed: dict[int | None, Clause] = {}
    for index, (key, read) in enumerate(zip(source_keys(found), found, strict=True)):
        if key in standard.dropped_keys and key not in known:
            continue
        clause = placed[index] = known.get(key) or Clause(standard=standard, source_key=key)
        if not (clause.edited and keep_edits):
            _take_wording(clause, read, standard, by)
        clause.page, clause.boxes = read.page, [[box[0], *(round(edge, 4) for edge in box[1:])] for box in read.boxes]
        clause.last_page = max([read.page, *(box[0] for box in read.boxes)])
        clause.parent, clause.position = placed.get(read.parent_index), len(placed) - 1
        clause.level = clause.parent.level + 1 if clause.parent else 1

    order = list(placed.values())
    reused = [clause for clause in order if clause.pk]
    Clause.objects.create_tree([clause for clause in order if not clause.pk])
    fields = [*WORDING, *PLACE, "parent", "position", "level", "translations", "edited", "version"]
    Clause.objects.bulk_update(reused, fields, batch_size=50)
    mirror(order)
    if len(reused) < len(before) or standard.dropped_keys:
        rearrange(_with_leftovers(order, before, standard, keep_edits))


def _take_wording(clause: Clause, read: extraction.Clause, standard: Standard, by: User | None) -> None:
    wording = {name: getattr(read, name) for name in WORDING}
    if clause.edited:  # a person's text stays in the history
        history.update(clause, by, edited=False, **wording)
    for name, value in wording.items():
        setattr(clause, name, value)
    clause.version += 1
    entry = standard.shipped and standard.shipped.clauses.get(clause.number)
    clause.translations = (
        {key: title for key, title in entry.title.items() if key != standard.language} if entry else {}
    )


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
        if relation.one_to_many and relation.related_model is not Clause:
            name = relation.field.name  # type: ignore[union-attr]
            citing = relation.related_model._base_manager.filter(**{f"{name}__standard": standard})  # type: ignore[union-attr]
            cited.update(citing.values_list(name, flat=True).distinct())
    return cited
