import re
from functools import cached_property
from typing import Any

from django.db.models import Prefetch, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from audits.imports.plan import Plan
from audits.office.cells import fold
from audits.office.tables import SheetTable
from audits.registers import obligations
from audits.registers.models import Obligation
from audits.registers.models.obligations import STATES
from audits.registers.tables.base import RegisterImporter, RegisterTable
from audits.registers.tables.parts import Choice, Day, Line, Part
from audits.registers.tables.people import DepartmentPart
from audits.standards.models import Clause, Standard
from audits.text.clause_numbers import code_key

STATE_WORDS = {
    "in_force": "现行|有效|现行有效|在用|适用|最新|是|√|in force|current|valid|active|yes",
    "coming": "尚未生效|未生效|即将实施|待实施|not yet in force",
    "replaced": "已被替代|被替代|已替代|被代替|替代|replaced|superseded",
    "repealed": "已废止|废止|作废|已作废|失效|已失效|无效|否|repealed|obsolete|withdrawn|no",
}


def spellings(name: str, number: str) -> set[str]:
    return {fold(name), fold(number), fold(name + number), fold(number + name)} - {""}


class FullText(Part):
    @cached_property
    def standards(self) -> dict[str, Standard]:
        return {each.key: each for each in Standard.objects.only("code", "key")}

    def read(self, line: Line) -> str:
        """Without a column of its own, a standard that has been imported is known by its number."""
        typed = super().read(line)
        sought = typed if line.row.table.columns(self.key) else line.row.text("number") or line.row.text("name")
        if typed and code_key(typed) not in self.standards:
            line.keep(self.title, typed)
        return str(self.standards.get(code_key(sought), ""))

    def values(self, text: str) -> dict[str, Any]:
        return {self.key: self.standards.get(code_key(text))}


class Articles(Part):
    def text(self, record: Any) -> str:
        return "; ".join(clause.number for clause in record.ticked)


class ObligationTable(RegisterTable):
    model = Obligation
    identity = ("name", "number")

    def own_columns(self) -> list[Part]:
        return [
            Part("category", "类别|Category|分类|类型|法规类别|Type", 12, fill_down=True),
            Part(
                "name",
                "名称|Name|法律法规名称|法律法规及其他要求|法规名称|文件名称|标准名称|合规义务|法律法规|Title|Obligation|Legislation",
                30,
                required=True,
            ),
            Part(
                "number",
                "文号或标准号|Document number|文号|标准号|标准编号|法规编号|文件编号|发文字号|Number|Reference",
                18,
            ),
            Part(
                "issuer",
                "发布单位|Issued by|颁布单位|颁布部门|发布部门|颁布机关|发布机关|发布机构|颁布机构|Issuer|Authority",
            ),
            Day("issued_on", "发布日期|Issued on|颁布日期|发布时间|颁布时间|Date of issue"),
            Day("effective_on", "实施日期|In force from|生效日期|施行日期|实施时间|生效时间|Effective date"),
            Part("requirements", "适用要求|What applies to us|适用条款|适用内容|主要内容|相关条款|Requirements", 36),
            DepartmentPart(self.user, "适用部门|责任部门|执行部门", fill_down=False),
            Choice("state", "状态|Status|有效性|时效性|是否有效", STATES.items(), STATE_WORDS),
            Day("ended_on", "废止日期|No longer in force from|失效日期|作废日期|Repealed on"),
            Part("replaced_by", "替代文件|Replaced by|被替代为|Superseded by", 20),
            FullText("standard", "全文|Full text"),
            Articles("articles", "已勾选条款|Ticked articles"),
        ]

    def loaded(self, records: QuerySet) -> QuerySet:
        ticked = Prefetch("articles", Clause.objects.only("number"), to_attr="ticked")
        related = super().loaded(records).select_related("replaced_by")
        return related.prefetch_related(ticked, Prefetch("standard", Standard.objects.only("code")))

    def plan(self, tables: list[SheetTable], plan: Plan) -> None:
        rows = [(row.text("name"), row.text("number")) for table in tables for row in table.rows]
        self.nameable = set().union(*(spellings(*each) for each in [*rows, *self._names().values()]))
        self.successions: list[tuple[Line, Obligation, str]] = []
        super().plan(tables, plan)

    def _names(self) -> dict[int, tuple[str, str]]:
        return {pk: (name, number) for pk, name, number in Obligation.objects.values_list("pk", "name", "number")}

    def complete_texts(self, line: Line, texts: dict[str, str]) -> None:
        if (successor := texts.get("replaced_by")) and fold(successor) not in self.nameable:
            line.keep(self.parts["replaced_by"].title, successor)
            texts |= {"replaced_by": "", "state": "repealed"}
        elif successor and fold(successor) in self._spellings_of_successors.get(fold(line.row.text("name")), {}):
            texts["replaced_by"] = self._spellings_of_successors[fold(line.row.text("name"))][fold(successor)]
        if texts.get("state") in ("replaced", "repealed"):
            texts["state"] = "replaced" if texts.get("replaced_by", line.row.text("replaced_by")) else "repealed"

    @cached_property
    def _spellings_of_successors(self) -> dict[str, dict[str, str]]:
        """By the name of each replaced obligation: so a file that names its successor another way changes nothing."""
        replaced = (each for each in self.by_id.values() if each.replaced_by)
        return {
            fold(each.name): dict.fromkeys(
                spellings(each.replaced_by.name, each.replaced_by.number), str(each.replaced_by)
            )
            for each in replaced
        }

    def complete_values(self, line: Line, record: Any, texts: dict[str, str], values: dict[str, Any]) -> None:
        state, successor = values.pop("state", ""), values.pop("replaced_by", None)
        if successor == "" or (state == "in_force" and record.state in ("replaced", "repealed")):
            values |= {"replaced_by": None} | ({"ended_on": None} if state == "in_force" else {})
        if successor:
            values["successor"] = (line, successor)
        elif state in ("replaced", "repealed") and not texts["ended_on"]:
            values["ended_on"] = timezone.localdate()
            line.entry.remarks.append(_("The file does not say when it ended, so today is recorded."))
        if "articles" in values:
            numbers = set(re.split(r"\s*[;；,，、\n]\s*", values["articles"].strip())) - {""}
            text = values.get("standard", record.standard)
            values["articles"] = list(
                Clause.objects.filter(standard=text, number__in=numbers).only("standard", "number")
            )
            if missing := numbers - {clause.number for clause in values["articles"]}:
                message = _("Not ticked, because the full text here lacks them: %(numbers)s")
                line.entry.remarks.append(message % {"numbers": "; ".join(sorted(missing))})

    def save(self, record: Any, successor: tuple[Line, str] | None = None, **values: Any) -> object:
        if successor:
            self.successions.append((successor[0], record, successor[1]))
        return obligations.save_obligation(record, self.user, **values)

    def finish(self) -> None:
        """A successor may stand further down the file than what it replaces."""
        named: dict[str, list[int]] = {}
        for pk, names in self._names().items():
            for spelling in spellings(*names):
                named.setdefault(spelling, []).append(pk)
        for line, record, text in self.successions:
            successor = Obligation.objects.filter(pk__in=named.get(fold(text), [])).exclude(pk=record.pk).last()
            ended_on = record.ended_on or (successor and successor.effective_on) or timezone.localdate()
            with line.entry.named():
                obligations.save_obligation(record, self.user, replaced_by=successor, ended_on=ended_on)


class ObligationImporter(RegisterImporter):
    table_class = ObligationTable
    title = gettext_lazy("Import compliance obligations")
    intro = gettext_lazy("Your own list of laws and other requirements, or an export from here.")
