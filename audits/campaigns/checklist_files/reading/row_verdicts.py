"""A row's verdict, from its verdict, tick and grade columns and the form's legend."""

import re
from dataclasses import replace

from django.utils.translation import gettext as _

from audits.campaigns.checklist_files.reading.columns import is_tick, option_of
from audits.campaigns.checklist_files.reading.verdicts import (
    Judgement,
    Legend,
    agree,
    parse_grade,
    parse_verdict,
    read_legend,
    unclear,
)
from audits.office.asides import asks
from audits.office.cells import Cell, fold, plain, text_of
from audits.office.errors import quoted
from audits.office.tables import SheetRow, SheetTable


def legends_of(tables: list[SheetTable]) -> list[Legend]:
    """A sheet's own legend, wherever it stands; failing that, what the workbook's other sheets agree on."""
    texts: dict[str, dict[str, None]] = {}
    for table in tables:
        lines = [" ".join(map(text_of, aside.cells)) for aside in table.asides]
        lines += [_line(row) for row in table.rows if is_legend(row)]
        lines += [title for column, title in table.titles.items() if table.mapping.get(column) == "verdict"]
        texts.setdefault(table.sheet, {}).update(dict.fromkeys(lines))
    shared = read_legend({line for lines in texts.values() for line in lines} | set(tables[0].elsewhere))
    own = {sheet: {**shared, **read_legend(lines)} for sheet, lines in texts.items()}
    return [{**_letter_scale(table), **own[table.sheet]} for table in tables]


def _letter_scale(table: SheetTable) -> Legend:
    """Beside A or B, a C is a mark on the firm's own scale and not "conforming"."""
    return {"c": None} if any(fold(row.value("verdict")) in ("a", "b") for row in table.rows) else {}


def _line(row: SheetRow) -> str:
    return " ".join(text_of(value) for column, value in row.cells.items() if column not in row.inherited)


def is_legend(row: SheetRow) -> bool:
    """A legend with no label: a row that cites no clause, asks nothing and explains two symbols or more."""
    if row.exported or asks(row.text("question")):
        return False
    line = _line(row)
    alone = len(row.cells) - len(row.inherited) == 1
    return (alone or not re.search(r"[\d□]", line)) and len(read_legend([line])) >= 2


def judge(row: SheetRow, legend: Legend) -> tuple[Judgement, list[str]]:
    """The row's verdict, and any words in its verdict columns that are no verdict, to be kept as notes."""
    found, remarks = [], []
    for column, value in row.filled("verdict").items():
        judgement = _judge_cell(row.table, column, value, legend) if text_of(value) else Judgement()
        if judgement.ask and len(fold(value)) > 4:
            remarks.append(text_of(value))
        if judgement != Judgement():
            found.append(judgement)
    if doubt := next((judgement for judgement in found if judgement.ask), None):
        return doubt, remarks
    verdict = agree(found) if found else Judgement()
    if verdict is None:
        return Judgement(ask=_("This row is marked with more than one verdict.")), remarks
    return _graded(verdict, row.text("grade").strip()), remarks


def _judge_cell(table: SheetTable, column: int, value: Cell, legend: Legend) -> Judgement:
    option = option_of(table, column)
    judgement = parse_verdict(value, legend)
    is_conforming_column = option is not None and option.verdict == "conforming"
    # A lone column titled 符合 takes any verdict; any other that is titled with a verdict takes ticks.
    is_lone = is_conforming_column and len(table.columns("verdict")) == 1
    takes_ticks = (option and not is_lone) or fold(table.title(column)) == "基本符合"
    if not takes_ticks:
        return judgement
    if plain(value).casefold() in ("□", "☐", "-", "/", "—", "0", "false", "无"):
        return Judgement()
    is_crossed_out = is_conforming_column and plain(value) in "×✗✘✕✖❌"
    if option and is_tick(value) and not is_crossed_out:
        return option
    agreed = agree([option, judgement]) if option else None
    return agreed or unclear(f"{table.titles[column]}: {text_of(value)}")


def _graded(judgement: Judgement, typed: str) -> Judgement:
    grade = parse_grade(typed)
    if judgement.verdict is None and grade:
        return Judgement(ask=_("This row has the grade “%(value)s” but no verdict.") % {"value": quoted(typed)})
    if judgement.verdict != "nonconforming" or not fold(typed):
        return judgement
    if grade is None or judgement.grade not in (None, grade):
        return Judgement("nonconforming", ask=_("Is “%(value)s” minor or major here?") % {"value": quoted(typed)})
    return replace(judgement, grade=grade)
