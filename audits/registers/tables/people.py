"""The columns that name a department or a person."""

import re
from collections import defaultdict
from functools import cached_property
from itertools import pairwise
from typing import Any

from django.utils.translation import gettext as _

from audits.accounts.models import Department, User
from audits.office.cells import fold, plain, text_of
from audits.office.errors import quoted
from audits.office.tables import SheetRow
from audits.registers.tables.parts import Line, Part

WHOLE_FIRM = re.compile(
    r"(全|本)?(公司|厂)|(公司)?(各|所有|全部|相关|各相关)部门|all(departments)?|wholefirm|company(wide)?|"
)
HEAD_LINE = re.compile(r"(?:部门|车间|department)(?:名称)?\s*:\s*(.*?)(?:\s+\S+:.*|\s{2,}.*)?$", re.IGNORECASE)


class DepartmentPart(Part):
    """Without a column of its own, the department may stand above the table or name the sheet."""

    def __init__(self, user: User, names: str, *, fill_down: bool = True) -> None:
        super().__init__("department", f"部门|Department|{names}|部门名称|车间|Dept", 14, fill_down=fill_down)
        self.user = user

    @cached_property
    def names(self) -> list[str]:
        return list(Department.objects.values_list("name", flat=True))

    @cached_property
    def known(self) -> dict[str, str]:
        return {fold(name): name for name in self.names}

    def read(self, line: Line) -> str:
        typed = super().read(line) if line.row.table.columns(self.key) else self._from_above(line.row)
        if typed in self.names:
            return typed
        if fold(typed) in self.known or WHOLE_FIRM.fullmatch(fold(typed)):
            return self.known.get(fold(typed), "")
        typed = " ".join(typed.split())
        new = {f"={typed}": _("Add it as a new department")} if self.user.can_manage and len(typed) <= 100 else {}
        choices = new | {"=": _("Whole firm")} | {f"={name}": name for name in self.names}
        question = _("There is no department “%(name)s”. Which is it?") % {"name": quoted(typed)}
        name = (line.entry.choose((self.key, typed), question, choices) or "=")[1:]
        if name != typed:
            line.keep(self.title, typed)
        return name

    def _from_above(self, row: SheetRow) -> str:
        for aside in reversed(row.table.asides):
            if aside.number < row.number:
                cells = [*map(plain, aside.cells), ""]
                if aside.heading and fold(cells[0]) in self.known:
                    return cells[0]
                for cell, following in pairwise(cells):
                    if (named := HEAD_LINE.search(cell)) and ":" not in (name := named[1] or following):
                        return name
        return self.known.get(fold(row.sheet), "")


class OwnerPart(Part):
    """Someone without an account is kept in the remarks."""

    def __init__(self) -> None:
        super().__init__("owner", "负责人|Owner|责任人|Responsible|Responsible person", 12)

    @cached_property
    def people(self) -> dict[str, list[User]]:
        found = defaultdict(list)
        for user in User.objects.staff():
            found[fold(user.name)].append(user)
        return found

    def read(self, line: Line) -> str:
        typed = text_of(super().read(line))
        if len(namesakes := self.people.get(fold(typed), [])) == 1 and typed:
            return namesakes[0].name
        if typed:
            line.keep(self.title, typed)
        return ""

    def values(self, text: str) -> dict[str, Any]:
        return {self.key: self.people[fold(text)][0] if text else None}
