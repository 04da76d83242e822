"""What an audit's plan leaves out, and where its schedule clashes."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations

from audits.accounts.models import Department, User
from audits.campaigns.checklist_building import audit_topics, reference_of
from audits.campaigns.matrix import duties_under
from audits.campaigns.models import Audit, Citation, Session
from audits.standards.models import Clause


@dataclass(frozen=True)
class Coverage:
    clauses: list[str]  # requirements on no checklist
    departments: list[Department]  # with no checklist
    duties: list[tuple[Department, list[str]]]  # the matrix gives them a clause that their checklist lacks
    unscheduled: list[tuple[Department, list[str]]]  # on their checklist, and in no auditor's visit
    clashes: list[tuple[Session, Session]]
    astray: list[Session]  # left behind when the audit's dates were changed
    lapsed: list[User]

    def __bool__(self) -> bool:
        return any(vars(self).values())


def coverage(audit: Audit) -> Coverage:
    standards = list(audit.standards.all())
    required = [topic.clause for topic in audit_topics(standards)]
    listed: dict[int | None, set[int]] = defaultdict(set)
    for department, clause in Citation.objects.filter(item__audit=audit).values_list("item__department", "clause"):
        listed[department].add(clause)
    duties = duties_under(*standards)
    sessions = list(audit.sessions.select_related("department", "auditor").prefetch_related("clauses"))
    departments = list(Department.objects.all())
    visited = [department for department in departments if department.pk in listed]

    def names(clauses: set[int]) -> list[str]:
        return [reference_of([clause], standards) for clause in required if clause.pk in clauses]

    def by_department(missing: dict[Department, set[int]]) -> list[tuple[Department, list[str]]]:
        return [(department, numbers) for department, clauses in missing.items() if (numbers := names(clauses))]

    sites = {department.parent_id for department in departments}  # audited through their parts, unless they have duties
    wanted = [each for each in departments if each.pk in duties or each.pk not in sites] if visited else []
    return Coverage(
        clauses=names({clause.pk for clause in required}.difference(*listed.values())),
        departments=[department for department in wanted if department not in visited],
        duties=by_department({each: duties[each.pk] - listed[each.pk] for each in visited}),
        unscheduled=by_department(
            {each: _unscheduled(listed[each.pk], each, sessions) for each in visited if sessions}
        ),
        clashes=[pair for pair in combinations(sessions, 2) if _clash(*pair)],
        astray=[each for each in sessions if not audit.starts_on <= each.day <= audit.ends_on],
        lapsed=[
            user for user in User.objects.filter(pk__in=audit.team_ids) if user.qualification_lapsed(audit.ends_on)
        ],
    )


def _unscheduled(clauses: set[int], department: Department, sessions: list[Session]) -> set[int]:
    visits: list[list[Clause]] = [
        list(each.clauses.all()) for each in sessions if each.department == department and each.auditor
    ]
    return set() if [] in visits else clauses - {clause.pk for visit in visits for clause in visit}


def _clash(first: Session, second: Session) -> bool:
    """One auditor in two places; or one department visited twice at once, other than by auditors going together."""
    if first.day != second.day or first.ends <= second.starts or second.ends <= first.starts:
        return False
    together = (first.starts, first.ends) == (second.starts, second.ends)
    same_auditor = first.auditor_id is not None and first.auditor_id == second.auditor_id
    return same_auditor or (
        first.department_id is not None and first.department_id == second.department_id and not together
    )
