import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from audits.common.errors import Refusal
from audits.imports.plan import Plan
from audits.office.cells import fold, plain
from audits.office.errors import OfficeError, quoted
from audits.office.tables import SheetTable, TableField
from audits.office.writer import Sheet, Value
from audits.registers import objectives, results
from audits.registers.models import Objective
from audits.registers.models.objectives import Direction, Target, digits
from audits.registers.periods import MONTHS, Frequency, Span, period_end, period_ends, period_name, shifted
from audits.registers.tables import readings, typed
from audits.registers.tables.base import RegisterImporter, RegisterTable
from audits.registers.tables.parts import BLANK, Choice, Day, Line, Part, Shown
from audits.registers.tables.people import DepartmentPart

MOST_PERIODS = 230  # columns in an export, which must fit an import
FREQUENCY_WORDS = {
    "month": "每月|月|月度|每月一次|1次/月|一次/月|monthly|month",
    "quarter": "每季度|每季|季|季度|每季度一次|1次/季|1次/季度|一次/季|quarterly|quarter",
    "half": "每半年|半年|半年度|每半年一次|1次/半年|2次/年|every half year|half-yearly",
    "year": "每年|年|年度|每年一次|1次/年|一次/年|yearly|annual|annually|year",
    "day": "按监测日期|每日|每天|每周|不定期|by date of measurement|daily|weekly",
}
BASIS_WORDS = {
    "each": "每期数值|每期|every value",
    "mean": "各期平均|平均|平均值|average of the values|average",
    "sum": "十二个月合计|累计|合计|total of twelve months|total",
    "last": "最新一期|期末|latest value",
}
KIND_WORDS = {
    "objective": "环境目标|目标|environmental objective|objective",
    "monitoring": "监测项目|监测|monitored value|monitoring",
}


class TargetPart(Part):
    """Direction and number in one cell. Without a column of its own, it ends the indicator or the objective."""

    def text(self, record: Any) -> str:
        return str(record.aim or "")

    def source(self, line: Line) -> str:
        row = line.row
        return row.text(self.key) if row.table.columns(self.key) else row.text("indicator") or row.text("name")

    def read(self, line: Line) -> str:
        source, own = self.source(line), line.row.table.columns(self.key)
        parsed = line.entry.parse(self.title, line.with_plain_numbers(source), typed.split_target)
        direction, numbers, unit = parsed or ("", "", "")
        if not (own or direction or unit == "%" or numbers == "0"):  # a number in passing, as in 2号排放口
            numbers = ""
        if not numbers:
            if own and not BLANK.fullmatch(source):
                line.keep(self.title, source)
            return ""
        if own and not re.match(rf"(?i)({'|'.join(typed.SIGNS.values())})?\s*[-−\d]", plain(source)):
            line.keep(self.title, source)
        scale = 1
        if unit and (column_unit := plain(line.row.text("unit"))) and column_unit != plain(unit):
            line.keep(self.title, source)
            scale = typed.SCALES.get(unit.removesuffix(column_unit), 1)  # ≤1.5万 beside a unit of its own
        *lowest, value = (float(number) * scale for number in numbers.split("~"))
        direction = direction or self._direction(line, source, value, unit)
        return str(Target(direction, value, *lowest)) if direction else ""

    def _direction(self, line: Line, source: str, value: float, unit: str) -> str:
        if value == 0 or self.is_limit(line.row.table):
            return Direction.AT_MOST
        if value == 100 and "%" in (unit, plain(line.row.text("unit"))):
            return Direction.AT_LEAST
        subject = line.row.text("indicator") or line.row.text("name")
        question = _("“%(name)s”: should the values be at most or at least %(target)s?")
        question %= {"name": quoted(subject), "target": digits(value) + unit}
        choices = dict(Direction.choices[:2]) | {"-": _("Neither: keep it as text")}
        if (answer := line.entry.choose((self.key, subject, source), question, choices)) == "-":
            line.keep(self.title, source)
        return answer if answer in Direction.values else ""

    def is_limit(self, table: SheetTable) -> bool:
        titles = (fold(table.title(column)) for column in table.columns(self.key))
        return any(re.search(r"限值|标准值|limit", title) and not re.search("目标|target", title) for title in titles)

    def values(self, text: str) -> dict[str, Any]:
        direction, numbers, _unit = typed.split_target(text)
        value, lowest, *_none = [*map(float, reversed(numbers.split("~") if numbers else [])), None, None]
        return {"target": value, "lowest": lowest, "direction": direction or Direction.AT_MOST}


class ObjectiveTable(RegisterTable):
    model = Objective
    identity = ("department", "name", "indicator")
    extra_fields = [
        TableField(
            "values",
            [
                "各期数值",
                "Values by period",
                "完成情况",
                "达成情况",
                "实际值",
                "实绩",
                "监测结果",
                "月份",
                "Actual",
                "Results",
            ],
            many=True,
        )
    ]

    def own_columns(self) -> list[Part]:
        self.target = TargetPart(
            "target", "目标值或限值|Target or limit|目标值|指标值|限值|标准限值|排放限值|标准值|Target|Limit", 12
        )
        return [
            Choice("kind", "条目类型|Kind of entry", Objective.Kind.choices, KIND_WORDS, needed=True),
            DepartmentPart(self.user, "责任部门|实施部门|执行部门"),
            Part(
                "name",
                "目标或监测点|Objective or monitoring point|环境目标|目标|监测点位|监测点|排放口"
                "|Objective|Monitoring point",
                24,
                fill_down=True,
            ),
            Part("indicator", "指标|Indicator|环境指标|目标指标|监测项目|监测因子|污染物|项目|KPI|Parameter", 22),
            self.target,
            Part("unit", "单位|Unit|计量单位", 10),
            Choice(
                "frequency",
                "频次|Frequency|统计频次|监测频次|考核频次|统计周期|考核周期|频率",
                Frequency.choices,
                FREQUENCY_WORDS,
                needed=True,
            ),
            Choice("basis", "判定方式|Judged by", Objective.Basis.choices, BASIS_WORDS, needed=True),
            Part("measures", "措施|How it will be achieved|管理方案|实施措施|方案|Measures|Programme|Actions", 28),
            Day("starts_on", "开始日期|Start date|启动日期|开始时间", needed=True),
            Day("due", "完成期限|Due date|完成时间|完成日期|计划完成时间|期限|Deadline|Due", end=True),
            Shown("outcome", "达成结果|Outcome|是否达成|是否达标", 14, lambda each: self.outcomes[each.pk]),
        ]

    def export(self, records: QuerySet, filters: Mapping[str, Any]) -> Sheet:
        """A column for each period that has a value, and for those of the year that still need one."""
        listed, year = list(self.loaded(records)), filters.get("year")
        self.outcomes = {result.objective.pk: result.label for result in results.results(listed, year)}
        span, recorded = Span.year(year or timezone.localdate().year), results.values_of(listed)
        cells: dict[tuple[str, date], dict[int, Value]] = {
            (frequency, end): {}
            for frequency in {each.frequency for each in listed}
            for end in period_ends(span, frequency)
        }
        for each in listed:
            for day, value in recorded[each.pk].items():
                if day in span or not year:
                    cells.setdefault((each.frequency, day), {})[each.pk] = value
        if len(cells) > MOST_PERIODS:
            raise Refusal(_("There are too many periods for one sheet. Filter by year or by kind first."))
        ordered = sorted(cells, key=lambda period: (Frequency.values.index(period[0]), period[1]))
        return self.sheet(listed, {period_name(end, frequency): cells[frequency, end] for frequency, end in ordered})

    def plan(self, tables: list[SheetTable], plan: Plan) -> None:
        if not any(table.columns("name") or table.columns("indicator") for table in tables):
            raise Refusal(_("No column names the objective or its indicator. Choose the columns by hand."))
        self.periods = {id(table): readings.period_columns(table) for table in tables}
        self.recorded = results.values_of(list(Objective.objects.only("pk")))
        super().plan(tables, plan)

    def complete_texts(self, line: Line, texts: dict[str, str]) -> None:
        self.filed = readings.filed_values(line, self.periods[id(line.row.table)])
        if not line.row.table.columns("name") or not (line.row.exported or texts.get("name")):
            texts["name"], texts["indicator"] = texts.get("indicator", ""), ""
        if texts.get("target") and not texts.get("unit") and not line.row.exported:
            with suppress(OfficeError):  # the person has typed the target again
                texts["unit"] = typed.split_target(self.target.source(line))[2].replace("\0", "")[:50]
        if not line.row.table.columns("kind") and self.target.is_limit(line.row.table):
            texts["kind"] = Objective.Kind.MONITORING

    def fits(self, record: Any, line: Line, texts: dict[str, str]) -> bool:
        """Last year's objective of the same name is another one."""
        if texts["due"] and record.due and texts["due"][:4] != str(record.due.year):
            return False
        return not self.filed or min(each.day for each in self.filed) <= record.life.last

    def complete_values(self, line: Line, record: Any, texts: dict[str, str], values: dict[str, Any]) -> None:
        if not self.filed:
            if not record.pk and not texts["starts_on"] and texts["due"] and values["due"] < timezone.localdate():
                values["starts_on"] = values["due"].replace(month=1, day=1)
            return
        frequency = texts["frequency"] or self.filed[0].frequency
        if frequency != record.frequency:
            values["frequency"] = frequency
        days = [
            period_end(each.day, each.frequency if frequency == Frequency.DAY else frequency) for each in self.filed
        ]
        if len(set(days)) < len(days) or MONTHS.get(self.filed[0].frequency, 0) > MONTHS.get(frequency, 12):
            line.entry.refuse(_("Its values do not fit its frequency: each period takes one value."))
            return
        stored, target = self.recorded[record.pk], self.target.values(texts["target"])["target"]
        last = period_end(date.fromisoformat(texts["due"]), frequency) if texts["due"] else date.max
        reader = readings.ValueReader(line, frequency, texts["unit"], target, last)
        read = {day: reader.read(day, each.cell, stored.get(day)) for day, each in zip(days, self.filed, strict=True)}
        taken = {day: reading for day, reading in read.items() if reading}
        since = period_end(min(each.since for each in self.filed), frequency)
        first = shifted(since.replace(day=1), 1 - MONTHS.get(frequency, 1))
        if not texts["starts_on"] or (taken and min(taken) < date.fromisoformat(texts["starts_on"])):
            values["starts_on"] = first
            line.entry.change(self.parts["starts_on"].title, texts["starts_on"], first)
        values["taken"] = taken

    def save(self, record: Any, taken: dict[date, tuple[float, str]] | None = None, **values: Any) -> object:
        objectives.save_objective(record, self.user, **values)
        if taken:
            numbers = {day: number for day, (number, _note) in taken.items()}
            notes = {day: note for day, (_number, note) in taken.items()}
            objectives.record_values(record, self.user, values=numbers, notes=notes)
        return record


class ObjectiveImporter(RegisterImporter):
    table_class = ObjectiveTable
    title = gettext_lazy("Import objectives and monitored values")
    intro = gettext_lazy(
        "Your own form, or an export from here. Values may stand in a column for each month or quarter."
    )
