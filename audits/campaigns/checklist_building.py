"""Making checklist rows: from the question bank, the responsibility matrix or an earlier audit."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from django.db.models import Max
from django.utils.translation import gettext as _

from audits.accounts.models import Department, User
from audits.campaigns.matrix import duties_under
from audits.campaigns.models import Audit, Citation, Item
from audits.common import history
from audits.common.errors import Refusal
from audits.common.language import list_of
from audits.standards.checklist import Topic, topics
from audits.standards.models import Clause, Standard

MAX_ROWS = 20_000


@dataclass
class NewRow:
    clauses: list[Clause]
    question: str
    evidence_type: str = ""
    department_id: int | None = None
    hint: str = ""
    reference: str = ""  # these two are made from the clauses, unless they are given
    title: str = ""
    # For a row that is imported already audited: values for Item's verdict, notes and so on. The caller checks them.
    answer: dict[str, object] = field(default_factory=dict)


def labels(clauses: Sequence[Clause], standards: Sequence[Standard]) -> dict[str, str]:
    """The `reference` and `title` of a row."""
    return {"reference": reference_of(clauses, standards), "title": title_of(clauses)}


def title_of(clauses: Sequence[Clause]) -> str:
    titles = [clause.title_prefix + clause.heading for clause in clauses]
    return titles[0] if len(titles) == 1 else list_of(titles)


def reference_of(clauses: Collection[Clause], standards: Sequence[Standard]) -> str:
    """The clauses' numbers as an audit of these standards writes them: "7.2", or "E 7.2; Q 7.2"."""
    return "; ".join(f"{_prefix_of(clause, standards)} {clause.number}".strip() for clause in clauses)


def _prefix_of(clause: Clause, standards: Sequence[Standard]) -> str:
    """Nothing for the audit's only standard. Otherwise the standard's letter if that is unique, or else its code."""
    standard = next((each for each in standards if each.pk == clause.standard_id), None)
    if standard is None:
        return clause.standard.code
    if len(standards) == 1:
        return ""
    letters = [each.system for each in standards]
    if standard.system and letters.count(standard.system) == 1:
        return standard.system
    return standard.code


def add_rows(audit: Audit, rows: Sequence[NewRow]) -> list[Item]:
    """Append rows. The caller checks the permission, and notes the change in the audit's history."""
    standards = list(audit.standards.all())
    last_position = audit.items.aggregate(last=Max("position", default=0))["last"]
    if last_position + len(rows) > MAX_ROWS:
        raise Refusal(_("An audit may have %(limit)s rows at most.") % {"limit": MAX_ROWS})
    items = Item.objects.bulk_create(
        Item(
            audit=audit,
            position=position,
            department_id=row.department_id,
            question=row.question,
            evidence_type=row.evidence_type,
            hint=row.hint,
            reference=row.reference or reference_of(row.clauses, standards),
            title=row.title or title_of(row.clauses),
            **row.answer,
        )
        for position, row in enumerate(rows, start=last_position + 1)
    )
    Citation.objects.bulk_create(
        Citation(item_id=item.pk, clause_id=clause.pk)
        for item, row in zip(items, rows, strict=True)
        for clause in row.clauses
    )
    return items


def audit_topics(standards: Iterable[Standard]) -> list[Topic]:
    return [topic for standard in standards for topic in topics(standard)]


def question_rows(chosen: Iterable[Topic], department_id: int | None = None) -> list[NewRow]:
    """One row for each question, however many of the clauses it cites. A clause with no question gets its own row."""
    rows: list[NewRow] = []
    row_by_question: dict[int, NewRow] = {}
    for topic in chosen:
        if not topic.questions:
            rows.append(requirement_row(topic, department_id))
        for question in topic.questions:
            if question.pk not in row_by_question:
                row_by_question[question.pk] = NewRow([], question.text, question.evidence, department_id)
                rows.append(row_by_question[question.pk])
            row_by_question[question.pk].clauses.append(topic.clause)
    return rows


def requirement_row(topic: Topic, department_id: int | None = None) -> NewRow:
    """A row that asks the clause's own text; failing that, the bank's questions; failing those, its heading."""
    question = topic.clause.body or "\n".join(question.text for question in topic.questions) or topic.clause.heading
    return NewRow([topic.clause], question, topic.evidence, department_id)


def clauses_present(audit: Audit) -> set[tuple[int, int]]:
    """Each department and clause that the audit has a row for."""
    return set(Citation.objects.filter(item__audit=audit).values_list("item__department", "clause"))


def matrix_rows(
    standards: Sequence[Standard], departments: Collection[Department] = (), present: Collection[tuple[int, int]] = ()
) -> list[NewRow]:
    """Each department's checklist, without the clauses that are `present` on it. No `departments` means all."""
    chosen = {department.pk for department in departments}
    all_topics = audit_topics(standards)
    rows = []
    for department, duties in sorted(duties_under(*standards).items()):
        if chosen and department not in chosen:
            continue
        missing = {clause for clause in duties if (department, clause) not in present}
        rows += question_rows([topic for topic in all_topics if topic.clause.pk in missing], department)
    return rows


def join_rows_already_asked(audit: Audit, by: User, rows: Sequence[NewRow]) -> list[NewRow]:
    """Where a department is already asked a row's question, add the clauses to that row. Return the other rows.

    A row with a verdict stays as it is, since the verdict was not given on the new clauses.
    """
    unjudged = audit.items.filter(verdict="").values_list("department", "question", "pk")
    asked: dict[tuple[int | None, str], int] = {(department, question): pk for department, question, pk in unjudged}
    standards, others = list(audit.standards.all()), []
    for row in rows:
        if item_id := asked.get((row.department_id, row.question)):
            item = audit.items.get(pk=item_id)
            clauses = [*item.clauses.all(), *row.clauses]
            history.save(item, by, clauses=clauses, requirement="", **labels(clauses, standards))
        else:
            others.append(row)
    return others


def copied_rows(earlier: Audit) -> list[NewRow]:
    """An earlier audit's questions and the text kept beside them, without its answers."""
    clause_ids = defaultdict(list)
    citations = Citation.objects.filter(item__audit=earlier)
    for item_id, clause_id in citations.order_by("id").values_list("item", "clause"):
        clause_ids[item_id].append(clause_id)
    cited = {pk for ids in clause_ids.values() for pk in ids}
    clauses = Clause.objects.select_related("parent", "standard").in_bulk(cited)
    rows = []
    for item in earlier.items.defer("requirement", "notes"):
        own_clauses = [clauses[pk] for pk in clause_ids[item.pk]]
        row = NewRow(own_clauses, item.question, item.evidence_type, item.department_id, item.hint)
        if not own_clauses:  # otherwise they are made from the clauses as those read today
            row.reference, row.title = item.reference, item.title
        rows.append(row)
    return rows
