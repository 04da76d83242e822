"""The sheet of objectives and monitored values, and its import."""

from collections import Counter, defaultdict
from contextlib import suppress
from datetime import date

from django.db.models import Prefetch, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from audits.common.errors import Refusal
from audits.imports.plan import Plan, PlannedRow
from audits.office.errors import OfficeError
from audits.office.tables import SheetTable, TableField
from audits.office.writer import Column, Sheet, Value
from audits.registers import objectives, results
from audits.registers.entries import FieldValues, with_values
from audits.registers.models import Objective, Reading
from audits.registers.periods import MONTHS, DateRange, Frequency, period_end, period_ends, period_name, shifted
from audits.registers.spreadsheets import parsing
from audits.registers.spreadsheets.columns import (
    ChoiceColumn,
    ComputedColumn,
    DateColumn,
    IncomingRow,
    RegisterColumn,
    Texts,
    title_of,
)
from audits.registers.spreadsheets.importing import EntryEdit, RegisterImporter
from audits.registers.spreadsheets.name_columns import DepartmentColumn
from audits.registers.spreadsheets.parsing import TypedValue
from audits.registers.spreadsheets.period_columns import PeriodCell, ValueReader, period_cells, period_columns
from audits.registers.spreadsheets.sheets import ExtraColumns, RegisterSheet
from audits.registers.spreadsheets.target_column import TargetColumn

MOST_PERIODS = 230  # columns in an export, which must fit an import
LONGEST_UNIT = 50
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
VALUES_TITLES = "各期数值|Values by period|完成情况|达成情况|实际值|实绩|监测结果|月份|Actual|Results"
LEFT_OUT = TableField("left_out", ["未列出的数值", "Values not shown"])


class ObjectiveSheet(RegisterSheet[Objective]):
    model = Objective

    def own_columns(self) -> list[RegisterColumn]:
        self.outcomes: dict[int, str] = {}
        self.target = TargetColumn(
            "target", "目标值或限值|Target or limit|目标值|指标值|限值|标准限值|排放限值|标准值|Target|Limit", 12
        )
        return [
            ChoiceColumn("kind", "条目类型|Kind of entry", Objective.Kind.choices, KIND_WORDS, never_empty=True),
            DepartmentColumn(self.user, "责任部门|实施部门|执行部门"),
            RegisterColumn(
                "name",
                "目标或监测点|Objective or monitoring point|环境目标|目标|监测点位|监测点|排放口"
                "|Objective|Monitoring point",
                24,
                fill_down=True,
            ),
            RegisterColumn(
                "indicator", "指标|Indicator|环境指标|目标指标|监测项目|监测因子|污染物|项目|KPI|Parameter", 22
            ),
            self.target,
            RegisterColumn("unit", "单位|Unit|计量单位", 10),
            ChoiceColumn(
                "frequency",
                "频次|Frequency|统计频次|监测频次|考核频次|统计周期|考核周期|频率",
                Frequency.choices,
                FREQUENCY_WORDS,
                never_empty=True,
            ),
            ChoiceColumn("basis", "判定方式|Judged by", Objective.Basis.choices, BASIS_WORDS, never_empty=True),
            RegisterColumn(
                "measures", "措施|How it will be achieved|管理方案|实施措施|方案|Measures|Programme|Actions", 28
            ),
            DateColumn("starts_on", "开始日期|Start date|启动日期|开始时间", never_empty=True),
            DateColumn("due", "完成期限|Due date|完成时间|完成日期|计划完成时间|期限|Deadline|Due", is_end=True),
            ComputedColumn[Objective](
                "outcome", "达成结果|Outcome|是否达成|是否达标", 14, lambda each: self.outcomes[each.pk]
            ),
        ]

    def export(self, entries: QuerySet[Objective], filters: FieldValues) -> Sheet:
        listed, year = list(self.with_related(entries)), filters.get("year")
        self.outcomes = {result.objective.pk: result.label for result in results.results(listed, year)}
        return self.sheet_of(listed, _columns_of_values(listed, year))


def _columns_of_values(listed: list[Objective], year: int | None) -> ExtraColumns:
    """A column for each period that has a value, and for each period of the year. The latest, if there are too many."""
    span = DateRange.year(year or timezone.localdate().year)
    cells: dict[tuple[str, date], dict[int, Value]] = defaultdict(dict)  # by frequency and the period's last day
    for frequency in {each.frequency for each in listed}:
        for end in period_ends(span, frequency):
            cells[frequency, end] = {}
    recorded = results.values_of(listed)
    for objective in listed:
        for day, value in recorded[objective.pk].items():
            if day in span or not year:
                cells[objective.frequency, day][objective.pk] = value

    # Days give way first, so that one daily measurement does not push out the months of all the others.
    by_priority = sorted(cells, key=lambda period: (period[0] != Frequency.DAY, period[1]), reverse=True)
    shown = sorted(by_priority[:MOST_PERIODS], key=lambda period: (Frequency.values.index(period[0]), period[1]))
    columns = {period_name(end, frequency): cells[frequency, end] for frequency, end in shown}
    left_out = Counter(pk for period in by_priority[MOST_PERIODS:] for pk in cells[period])
    if not left_out:
        return columns
    note = _("%(count)s earlier values do not fit this sheet. “Export the values” has them all.")
    return {title_of(LEFT_OUT): {pk: note % {"count": count} for pk, count in left_out.items()}, **columns}


def values_sheet(entries: QuerySet[Objective], year: int | None) -> Sheet:
    """A row for each value, with its remark and the target of its day."""
    columns = [
        Column(_("Department"), 14),
        Column(_("Objective or monitoring point"), 24),
        Column(_("Indicator"), 22),
        Column(pgettext("measure", "Period"), 12),
        Column(pgettext("measure", "Value"), 10),
        Column(pgettext("measure", "Unit"), 10),
        Column(_("Target or limit"), 12),
        Column(_("Result"), 10),
        Column(_("Remarks"), 24),
    ]
    readings = Reading.objects.filter(day__year=year) if year else Reading.objects.all()
    listed = entries.select_related("department").prefetch_related(Prefetch("readings", readings))
    rows = [_row_of_value(objective, reading) for objective in listed for reading in objective.readings.all()]
    return Sheet(_("Values by period"), columns, rows)


def _row_of_value(objective: Objective, reading: Reading) -> list[Value]:
    is_by_date = objective.frequency == Frequency.DAY
    return [
        str(objective.department or _("Whole firm")),
        objective.name,
        objective.indicator,
        reading.day if is_by_date else period_name(reading.day, objective.frequency),
        reading.value,
        objective.unit,
        str(objective.target_on(reading.day) or ""),
        _("Off target") if results.is_off_target(objective, reading.day, reading.value) else "",
        reading.note,
    ]


class ObjectiveImporter(RegisterImporter[Objective]):
    title = gettext_lazy("Import objectives and monitored values")
    intro = gettext_lazy(
        "Your own form, or an export from here. Values may stand in a column for each month or quarter."
    )
    sheet_class = ObjectiveSheet
    sheet: ObjectiveSheet
    identity = ("department", "name", "indicator")
    extra_fields = [TableField("values", VALUES_TITLES.split("|"), many=True)]
    ignored_fields = [*RegisterImporter.ignored_fields, LEFT_OUT]

    def plan(self, tables: list[SheetTable], plan: Plan) -> None:
        if not any(table.columns("name") or table.columns("indicator") for table in tables):
            raise Refusal(_("No column names the objective or its indicator. Choose the columns by hand."))
        self.periods = {id(table): period_columns(table) for table in tables}
        self.readings: dict[int | None, dict[date, Reading]] = defaultdict(dict)
        for reading in Reading.objects.all():
            self.readings[reading.objective_id][reading.day] = reading
        self.reading_changes: dict[PlannedRow, list[objectives.ReadingChange]] = {}
        super().plan(tables, plan)

    def complete_texts(self, incoming: IncomingRow, texts: Texts) -> None:
        row = incoming.row
        # The next steps for this same row use these two.
        self.row_cells: list[PeriodCell] = period_cells(incoming, self.periods[id(row.table)])
        self.row_values: dict[date, TypedValue] = {}
        has_name = row.table.columns("name") and (row.exported or texts.get("name"))
        if not has_name:
            texts["name"], texts["indicator"] = texts.get("indicator", ""), ""
        if texts.get("target") and not texts.get("unit") and not row.exported:
            with suppress(OfficeError):  # the person has typed the target again
                unit = parsing.parse_target(self.sheet.target.typed_text(incoming)).unit
                texts["unit"] = unit.replace("\0", "")[:LONGEST_UNIT]
        if not row.table.columns("kind") and self.sheet.target.holds_limits(row.table):
            texts["kind"] = Objective.Kind.MONITORING

    def may_be_same(self, entry: Objective, texts: Texts) -> bool:
        """Last year's objective of the same name is another one."""
        if texts["due"] and entry.due and date.fromisoformat(texts["due"]).year != entry.due.year:
            return False
        return not self.row_cells or min(each.day for each in self.row_cells) <= entry.lifetime.last

    def complete_values(self, edit: EntryEdit[Objective]) -> None:
        if self.row_cells:
            self._read_values(edit)
            return
        due = edit.values.get("due")
        if not edit.entry.pk and not edit.texts["starts_on"] and due and due < timezone.localdate():
            edit.values["starts_on"] = due.replace(month=1, day=1)

    def _read_values(self, edit: EntryEdit[Objective]) -> None:
        cells, texts = self.row_cells, edit.texts
        in_file = cells[0].frequency
        frequency = texts["frequency"] or in_file
        edit.values["frequency"] = frequency
        # For an entry that goes by date, a month's value is stored on the month's last day.
        stored_as = in_file if frequency == Frequency.DAY else frequency
        by_day = {period_end(each.day, stored_as): each.cell for each in cells}
        file_has_longer_periods = MONTHS.get(in_file, 0) > MONTHS.get(frequency, 12)
        if len(by_day) < len(cells) or file_has_longer_periods:
            edit.incoming.planned.refuse(_("Its values do not fit its frequency: each period takes one value."))
            return
        target = self.sheet.target.field_values(texts["target"])["target"]
        reader = ValueReader(edit.incoming, frequency, texts["unit"], target)
        for day, cell in by_day.items():
            stored = self.readings[edit.entry.pk].get(day)
            if typed := reader.read(day, cell, stored.value if stored else None):
                self.row_values[day] = typed
        self._start_with_form(edit, frequency)

    def _start_with_form(self, edit: EntryEdit[Objective], frequency: str) -> None:
        """Without a start date, or with values from before it, the objective starts with the form's first period."""
        start = edit.texts["starts_on"]
        if start and not any(day < date.fromisoformat(start) for day in self.row_values):
            return
        first_period = period_end(min(each.form_starts_on for each in self.row_cells), frequency)
        first_day = shifted(first_period.replace(day=1), 1 - MONTHS.get(frequency, 1))
        edit.values["starts_on"] = first_day
        edit.incoming.planned.change(self.sheet.editable["starts_on"].title, start, first_day)

    def check(self, edit: EntryEdit[Objective]) -> None:
        readings = self.readings[edit.entry.pk]
        edit.values = objectives.checked_values(edit.entry, edit.values, readings.keys())
        numbers = {day: typed.number for day, typed in self.row_values.items()}
        notes = {day: typed.note for day, typed in self.row_values.items()}
        edited = with_values(edit.entry, edit.values)
        self.reading_changes[edit.incoming.planned] = objectives.reading_changes(edited, readings, numbers, notes)

    def write_related(self, edits: list[EntryEdit[Objective]]) -> None:
        changes = {edit.entry: self.reading_changes[edit.incoming.planned] for edit in edits}
        objectives.write_readings(changes, self.user)
