from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from audits.common.errors import Refusal
from audits.office.cells import Cell, fold, plain
from audits.office.errors import quoted
from audits.office.tables import TableField
from audits.office.values import parse_number
from audits.office.writer import Value
from audits.registers import aspects
from audits.registers.models import Aspect, ScoringRule
from audits.registers.models.aspects import CONDITIONS, REACHES, TENSES, any_of
from audits.registers.models.objectives import digits
from audits.registers.tables.base import RegisterImporter, RegisterTable
from audits.registers.tables.parts import Choice, Day, Letters, Line, Part, Shown
from audits.registers.tables.people import DepartmentPart

SIGNIFICANT_ASPECT = "重要环境因素|重大环境因素|Significant aspect|Significant environmental aspect"
VERDICTS = {
    "yes": f"是|重要|重大|√|✓|✔|★|▲|●|y|yes|true|significant|{SIGNIFICANT_ASPECT}",
    "no": "否|一般|非重要|不重要|一般环境因素|非重要环境因素|×|✕|x|n|no|false|not significant|insignificant",
}


class Score(Part):
    def __init__(self, factor: str, rule: ScoringRule) -> None:
        super().__init__(f"score:{factor}", "", 9)
        self.factor, self.rule, self.field = factor, rule, TableField(self.key, [factor, factor])

    def text(self, record: Any) -> str:
        return digits(record.scores.get(self.factor))

    def cell(self, text: str) -> Value:
        return float(text) if text else None

    def read(self, line: Line) -> str:
        return self.take(line, line.row.value(self.key))

    def take(self, line: Line, value: Cell | None) -> str:
        return line.entry.parse(self.title, line.with_plain_numbers(value), self.score) or ""

    def score(self, value: Cell | None) -> str:
        if (number := parse_number(value)) is None:
            return ""
        aspects.check_scores({self.factor: float(number)}, self.rule)
        return digits(float(number))

    def values(self, text: str) -> dict[str, Any]:
        return {}  # the scores are saved together


class Significance(Choice):
    """重要环境因素 titles the verdict in a full register, and the names in a list of the significant ones."""

    titles = frozenset(map(fold, SIGNIFICANT_ASPECT.split("|")))

    def text(self, record: Any) -> str:
        return "yes" if record.significant else "" if record.undecided else "no"

    def cells(self, line: Line) -> dict[int, Cell]:
        table = line.row.table
        titled = {
            column: cell for column, cell in line.row.unmapped.items() if fold(table.title(column)) in self.titles
        }
        line.used.update(titled)
        return super().cells(line) | titled

    def read(self, line: Line) -> str:
        table = line.row.table
        return super().read(line) or ("yes" if fold(table.title(table.columns("name")[0])) in self.titles else "")

    def values(self, text: str) -> dict[str, Any]:
        return {"verdict": text}


class AspectTable(RegisterTable):
    model = Aspect
    identity = ("department", "activity", "name")
    extra_fields = [
        TableField(
            "scores", ["评分", "Scores", "评价", "打分", "评价因子", "评分法", "Score", "Rating", "Scoring"], many=True
        )
    ]

    def own_columns(self) -> list[Part]:
        self.rule = ScoringRule.current()
        self.scores = [Score(factor, self.rule) for factor in self.rule.order]
        tense = Letters(
            "tense",
            "时态|Time|三种时态|过去|现在|将来|未来|Tense|Past|Present|Future",
            any_of(TENSES),
            {"P": "过去|past", "N": "现在|目前|present|current", "F": "将来|未来|future"},
        )
        condition = Letters(
            "condition",
            "状态|Condition|三种状态|正常|异常|紧急|Operating condition|Normal|Abnormal|Emergency",
            any_of(CONDITIONS),
            {"N": "正常|normal", "A": "异常|非正常|abnormal", "E": "紧急|应急|emergency"},
        )
        tense.partner, condition.partner = condition, tense
        return [
            DepartmentPart(self.user, "责任部门|涉及部门|所在部门|所属部门"),
            Part(
                "activity",
                "活动、产品或服务|Activity|活动/产品/服务|活动|作业活动|工序|过程|区域|Process",
                18,
                fill_down=True,
            ),
            Part(
                "name",
                f"环境因素|Environmental aspect|环境因素名称|环境因素描述|Aspect|{SIGNIFICANT_ASPECT}",
                22,
                required=True,
            ),
            Part("impact", "环境影响|Environmental impact|对环境的影响|Impact|Impacts", 16),
            Part("stage", "生命周期阶段|Life-cycle stage|生命周期|Life cycle", 12),
            tense,
            condition,
            Letters(
                "reach",
                "控制或施加影响|Control or influence|可控性|可控制|可施加影响|控制/影响",
                any_of(REACHES),
                {
                    "C": "可控制|控制|可控|直接|control|direct",
                    "I": "可施加影响|施加影响|可影响|影响|间接|influence|indirect",
                },
            ),
            *self.scores,
            Shown(
                "total", "总分|Total|综合得分|得分|合计|评价得分|总得分|分值|Total score", 8, lambda each: each.total
            ),
            Significance(
                "significant",
                "是否重要|Significant|是否重要环境因素|是否为重要环境因素|是否重大|评价结果|评价结论|重要性|重要|一般|Significance",
                Aspect.Override.choices,
                VERDICTS,
            ),
            Choice("override", "直接判定|Direct judgement", Aspect.Override.choices, VERDICTS),
            Part("override_reason", "判定理由|Reason for the judgement|判定依据|评价依据|是非判断|是非判断法", 18),
            Part("controls", "控制措施|Controls|现有控制措施|控制方法|控制方式|管理措施|管理方式|Control measures", 28),
            Day("identified_on", "识别日期|Identified on|评价日期|Date identified", needed=True),
            Day("retired_on", "消除日期|No longer exists from"),
        ]

    def complete_texts(self, line: Line, texts: dict[str, str]) -> None:
        """Scores under a name that the rule lacks are never dropped in silence."""
        for column, value in line.row.filled("scores").items():
            if not plain(value).replace(".", "").isdecimal():
                continue
            title = line.row.table.title(column)
            question = _("The scoring rule has no factor “%(name)s”. Add it to the rule, or say which it is.")
            choices = {each.key: each.factor for each in self.scores} | {"-": _("Keep it in the remarks")}
            answer = line.entry.choose(("factor", title), question % {"name": quoted(title)}, choices)
            for score in (each for each in self.scores if each.key == answer):
                texts[score.key] = score.take(line, value)
                line.used.add(column)

    def complete_values(self, line: Line, record: Any, texts: dict[str, str], values: dict[str, Any]) -> None:
        scores = {each.factor: float(texts[each.key]) for each in self.scores if texts[each.key]}
        if scores != record.scores:
            values["scores"] = scores
            self._compare_totals(line, scores)
        by_rule = {True: "yes", False: "no", None: ""}[self.rule.verdict(scores)]
        if (verdict := values.pop("verdict", "")) and "override" not in values:
            values["override"] = "" if verdict == by_rule else verdict
            if values["override"]:
                line.entry.remarks.append(_("The rule does not give this result: it is kept as a direct judgement."))
        if values.get("override", record.override) and not texts["override_reason"].strip():
            values["override_reason"] = _("As judged in the imported register.")

    def _compare_totals(self, line: Line, scores: dict[str, float]) -> None:
        try:
            filed = parse_number(line.row.value("total"))
        except Refusal:  # a formula as text, such as 5×3=15
            return
        total = self.rule.total(scores)
        if filed is not None and total is not None and float(filed) != total and not line.row.exported:
            message = _("The file’s total is %(filed)s, but the scoring rule gives %(total)s.")
            line.entry.remarks.append(message % {"filed": filed, "total": digits(total)})

    def save(self, record: Any, **values: Any) -> object:
        return aspects.save_aspect(record, self.user, **values)


class AspectImporter(RegisterImporter):
    table_class = AspectTable
    title = gettext_lazy("Import environmental aspects")
    intro = gettext_lazy("Your own form, or an export from here. Set the scoring rule first, with your form’s factors.")
