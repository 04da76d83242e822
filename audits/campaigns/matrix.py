from collections import defaultdict

from django.db import transaction

from audits.accounts.models import User
from audits.campaigns.models import Responsibility
from audits.common import history
from audits.common.errors import require
from audits.common.models import Change
from audits.standards.models import Standard

Cell = tuple[int, int]  # clause, department


def matrix_of(*standards: Standard) -> dict[Cell, str]:
    cells = Responsibility.objects.filter(clause__standard__in=standards).values_list("clause", "department", "role")
    return {(clause, department): role for clause, department, role in cells}


def duties_under(*standards: Standard) -> defaultdict[int, set[int]]:
    """The clauses that each department owns or supports."""
    duties = defaultdict(set)
    for clause, department in matrix_of(*standards):
        duties[department].add(clause)
    return duties


@transaction.atomic
def set_responsibilities(standard: Standard, by: User, cells: dict[Cell, str]) -> None:
    """Write these cells and leave the others; an empty role clears one."""
    require(by.can_manage)
    history.locked(standard)
    before = matrix_of(standard)
    for (clause, department), role in cells.items():
        if role != (old := before.get((clause, department), "")):
            cell, _created = Responsibility.objects.update_or_create(
                clause_id=clause, department_id=department, defaults={"role": role}
            )
            history.note(cell, by, Change.Kind.CHANGED, {"role": [old, role]}, on=standard)
            if not role:
                cell.delete()
