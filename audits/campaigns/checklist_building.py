"""Making checklist rows: from the question bank, the responsibility matrix or an earlier audit."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from django.db.models import Max, Prefetch, QuerySet
from django.utils.translation import gettext as _

from audits.campaigns.matrix import duties_under
from audits.campaigns.models import Audit, Citation, Item
from audits.common.errors import Refusal
from audits.common.language import list_of
from audits.common.sql import insert_rows
from audits.standards.checklist import Topic, topics
from audits.standards.models import Clause, Standard

MAX_ROWS = 20_000


@dataclass
class Row:
    clauses: list[Clause]
    question: str
    evidence_type: str = ""
    department_id: int | None = None
    hint: str = ""


def labels(clauses: Sequence[Clause], standards: Sequence[Standard]) -> dict[str, str]:
    """The `reference` and `title` of a row."""
    titles = [clause.title_prefix + clause.heading for clause in clauses]
    return {"reference": reference_of(clauses, standards), "title": list_of(titles) if len(titles) != 1 else titles[0]}


def reference_of(clauses: Collection[Clause], standards: Sequence[Standard]) -> str:
    """Among several standards a number needs its letter, or else its code."""
    return "; ".join([f"{_short_name(clause, standards)} {clause.number}".strip() for clause in clauses])


def _short_name(clause: Clause, standards: Sequence[Standard]) -> str:
    for own in standards:
        if own.id == clause.standard_id:
            if len(standards) == 1:
                return ""
            is_alone = own.system and [each.system for each in standards].count(own.system) == 1
            return own.system if is_alone else own.code
    return clause.standard.code


def add_rows(audit: Audit, rows: Sequence[Row], made_with: Sequence[Standard] = ()) -> QuerySet[Item]:
    """Append rows, for a caller that has checked its right to and notes it in the audit's history.

    For the first rows of a new audit, the standards that it was `made_with` save two queries.
    """
    standards = made_with or list(audit.standards.all())
    last = 0 if made_with else audit.items.aggregate(last=Max("position", default=0))["last"]
    if last + len(rows) > MAX_ROWS:
        raise Refusal(_("An audit may have %(limit)s rows at most.") % {"limit": MAX_ROWS})
    values = (
        (
            audit.pk,
            position,
            row.department_id,
            row.question,
            row.evidence_type,
            row.hint,
            *labels(row.clauses, standards).values(),
        )
        for position, row in enumerate(rows, last + 1)
    )
    insert_rows(
        Item, ["audit", "position", "department", "question", "evidence_type", "hint", "reference", "title"], values
    )
    added = Item.objects.filter(audit=audit.pk, position__range=(last + 1, last + len(rows))).order_by("position")
    pairs = zip(added.values_list("pk", flat=True), rows, strict=True)
    insert_rows(Citation, ["item", "clause"], ((pk, clause.pk) for pk, row in pairs for clause in row.clauses))
    return added


def audit_topics(standards: Iterable[Standard]) -> list[Topic]:
    return [topic for standard in standards for topic in topics(standard)]


def question_rows(chosen: Iterable[Topic], department_id: int | None = None) -> list[Row]:
    """A row for each question, once however many of the clauses it cites; without questions, the requirement itself."""
    rows: dict[object, Row] = {}
    for topic in chosen:
        for question in topic.questions:
            row = rows.setdefault(question.pk, Row([], question.text, question.evidence, department_id))
            row.clauses.append(topic.clause)
        if not topic.questions:
            rows[topic.clause] = requirement_row(topic, department_id)
    return list(rows.values())


def requirement_row(topic: Topic, department_id: int | None = None) -> Row:
    question = topic.clause.body or "\n".join(question.text for question in topic.questions) or topic.clause.heading
    return Row([topic.clause], question, topic.evidence, department_id)


def matrix_rows(audit: Audit, departments: Collection[int] = ()) -> list[Row]:
    """Each department's checklist, less the clauses that it already has."""
    standards = list(audit.standards.all())
    present = set(Citation.objects.filter(item__audit=audit).values_list("item__department", "clause"))
    every = audit_topics(standards)
    rows = []
    for department, duties in sorted(duties_under(*standards).items()):
        if not departments or department in departments:
            wanted = {clause for clause in duties if (department, clause) not in present}
            rows += question_rows((topic for topic in every if topic.clause.pk in wanted), department)
    return rows


def copied_rows(earlier: Audit) -> list[Row]:
    """Its questions, and none of its answers."""
    items = earlier.items.prefetch_related(Prefetch("clauses", Clause.objects.select_related("parent")))
    return [Row(list(item.clauses.all()), item.question, item.evidence_type, item.department_id) for item in items]
