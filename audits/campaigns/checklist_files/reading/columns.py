"""Which column of a checklist holds what: first by its title, then by what is typed under it."""

import re
from collections.abc import Callable
from dataclasses import replace

from audits.campaigns.checklist_files.reading.references import parse_references, systems_in
from audits.campaigns.checklist_files.reading.verdicts import Judgement, Legend, parse_option, parse_verdict, symbol_of
from audits.office.asides import asks
from audits.office.cells import Cell, fold, plain, text_of
from audits.office.tables import SheetTable, TableField

SAMPLE = 200
# What our own exports call the notes: an audit, a blank checklist, a gap analysis and a compliance evaluation.
_OWN_NOTES = "审核记录,What was seen,备注,Notes,评估记录,Assessment notes,评价记录,Evaluation notes"


def _names(text: str) -> list[str]:
    return text.split(",")


FIELDS = (
    TableField(
        "clause",
        _names(
            "条款号,Clause,条款,标准条款,条款编号,涉及条款,对应条款,条文,条号,章节,章节号,要素,要素号,标准要素,"
            "clauses,clause no,clause number,clause ref,ISO clause,section,element,reference,ref,ISO,审核依据,"
            "审核准则,依据,ISO 9001,ISO 14001,ISO 45001,GB/T 19001,GB/T 24001,GB/T 45001,QMS,EMS,OHSMS,OHS,Q,E,S,"
            "cl no,sub-clause"
        ),
        fill_down=True,
        many=True,
    ),
    TableField(
        "question",
        _names(
            "审核要点,Question,审核内容,检查内容,审核问题,检查问题,检查要点,审核内容及方法,检查内容及方法,"
            "审核内容和方法,查检内容,稽核内容,查核内容,审查内容,内审内容,评审内容,评估内容,评价内容,稽核要点,"
            "查核重点,审核重点,检查清单,审核提纲,questions,audit question,audit questions,checklist question,"
            "checklist item,check item,check point,checkpoints,what to check,audit item,checklist,检查项,审核项,"
            "检查项目,审核项目,检查事项,审核事项,查检项目,稽核项目,查核项目,检查要求,审核要求,检查标准,要点,问题,"
            "提问内容,内容,requirement,requirements,标准要求,条款要求,条款内容,标准内容,要求,audit criteria,"
            "criteria,description,项目"
        ),
        required=True,
    ),
    TableField(
        "notes",
        _names(
            f"{_OWN_NOTES},检查记录,现场记录,记录,纪录,审核发现,发现,审核证据,客观证据,检查情况,审核情况,"
            "实际情况,情况,现状,问题描述,存在问题,发现问题,发现的问题,问题点,不符合描述,不符合事实,不符合内容,"
            "不符合项描述,事实,说明,结果记录,结果描述,note,comments,comment,remarks,remark,findings,finding,"
            "observations,observation,audit evidence,objective evidence,evidence seen,evidence found,record,records,"
            "response,answer,"
            "opportunities for improvement,recommendations,改进建议,改善建议"
        ),
        many=True,
    ),
    TableField(
        "verdict",
        _names(
            "结论,Verdict,判定,结果,审核结果,检查结果,审核结论,判定结果,评价,评定,判断,符合性,是否符合,符合情况,"
            "符合与否,符合程度,是否合格,result,results,status,conclusion,conformity,conformance,compliance,"
            "compliant,rating,assessment,outcome,finding type,yes/no,Y/N,C/NC,OK/NG,符合,不符合,合格,不合格,观察项,"
            "建议项,改进机会,不适用,部分符合,基本符合,一般不符合,轻微不符合,严重不符合,一般,轻微,严重,是,否,yes,no,"
            "Y,N,C,OK,NG,NC,OFI,OBS,N/A,pass,fail,conforming,nonconforming,non-compliant,not applicable,minor,major,"
            "minor NC,major NC"
        ),
        many=True,
    ),
    TableField(
        "grade",
        _names("等级,Grade,不符合等级,不符合性质,不符合类型,不符合程度,严重程度,性质,severity,NC grade,classification"),
    ),
    TableField(
        "department",
        _names("部门,Department,受审核部门,被审核部门,受审部门,审核部门,责任部门,受稽单位,dept,auditee,area"),
        fill_down=True,
    ),
    TableField("system", _names("体系,System,管理体系,标准,适用标准,standard")),
    TableField("title", _names("条款标题,Title,条款名称,要素名称,标题,clause title,clause name,section title,topic")),
    TableField(
        "evidence_type",
        _names(
            "证据类型,Evidence type,所需证据,所需资料,需查资料,应提供资料,expected evidence,evidence required,"
            "required evidence,typical evidence,evidence needed,evidence to look for,what to look for"
        ),
    ),
    TableField(
        "method",
        _names("检查方法,Method,审核方法,审核方式,检查方式,方法,audit method,guidance,how to check"),
        many=True,
    ),
    TableField("evidence", _names("证据,Evidence")),
    TableField("finding", _names("不符合项编号,Finding no.")),
    TableField("hint", _names("参考信息,For reference")),
    TableField("documents", _names("引用的体系文件,Own documents cited")),
    TableField("page", _names("原文页码,Source page")),
    TableField("row_id", _names("行编号,Row ID"), identity=True),
    TableField("version", _names("版本,Version")),
)
# Some forms have no questions: the auditor writes what was seen beside each clause.
WITHOUT_QUESTIONS = [replace(field, required=field.key in ("clause", "notes")) for field in FIELDS]
_OWN_TITLES = {fold(name): field.key for field in FIELDS for name in field.names[:2]}
_OWN_TITLES |= dict.fromkeys(map(fold, _names(_OWN_NOTES)), "notes")
_QUESTION_TITLES = {fold(name) for field in FIELDS if field.key == "question" for name in field.names}
_SCHEDULE = re.compile(r"时间|日期|time|date")
_FOLLOW_UP = re.compile(r"整改|纠正|验证|复查|跟踪|上次|相关|参考|action|verif|previous|closure")


def settle_columns(table: SheetTable, legend: Legend) -> None:
    """Correct the mapping that the titles alone proposed."""
    if own_mapping := _mapping_of_own_export(table):
        table.mapping = own_mapping
    else:
        _settle_titles(table)
        _settle_question(table)
        _settle_verdicts(table, legend)
        _settle_clauses(table)
    table.mapping = dict(sorted(table.mapping.items()))


def _mapping_of_own_export(table: SheetTable) -> dict[int, str] | None:
    """There, 证据 lists files. Columns that a person added or renamed keep what their titles proposed."""
    if not (table.columns("row_id") or table.columns("page")):
        return None
    titles = table.titles
    ours = {column: key for column, title in titles.items() if (key := _OWN_TITLES.get(fold(title)))}
    keys = set(ours.values())
    if not ({"clause", "question", "verdict", "notes"} <= keys or {"row_id", "version"} <= keys):
        return None
    others = {
        column: key
        for column, key in table.mapping.items()
        if (key == "notes" or key not in keys) and not is_link(titles[column])
    }
    return others | ours


def _settle_titles(table: SheetTable) -> None:
    """In a firm's own form, 版本 is the form's, 证据 is what was seen, and 整改结果 is not the verdict."""
    titles = table.titles
    for column, key in list(table.mapping.items()):
        if key == "version" and not table.columns("row_id"):
            del table.mapping[column]
        elif key == "evidence":
            table.mapping[column] = "notes"
        elif key in ("verdict", "clause") and _FOLLOW_UP.search(fold(titles[column])) and len(table.columns(key)) > 1:
            del table.mapping[column]


def is_link(title: str) -> bool:
    """A column of addresses, which a CSV export has in place of hyperlinks."""
    return plain(title).endswith(("(link)", "(链接)"))


def is_other_form(table: SheetTable) -> bool:
    """A cover or a schedule, which shares titles with a checklist but has nowhere to write an answer."""
    if table.columns("verdict") or any(asks(row.text("question")) for row in table.rows[:SAMPLE]):
        return False
    return not table.columns("clause") or any(_SCHEDULE.search(fold(title)) for title in table.titles.values())


def option_of(table: SheetTable, column: int) -> Judgement | None:
    """The verdict that a tick in this column gives, where the form has a column for each."""
    return parse_option(table.title(column))


def is_tick(value: Cell) -> bool:
    return symbol_of(plain(value)) in {*"√×xvy1●○■▲△*是☒", "yes", "true"}


def _share(table: SheetTable, column: int, test: Callable[[Cell], object]) -> float:
    """The share of a column's values that pass; 0 for an empty column."""
    values = [value for row in table.rows[:SAMPLE] if text_of(value := row.cells.get(column, ""))]
    return sum(bool(test(value)) for value in values) / len(values) if values else 0


def _settle_question(table: SheetTable) -> None:
    """审核内容 may be a topic with the questions beside it, and 问题 the problems found."""
    if not (chosen := table.columns("question")):
        return
    rows = table.rows[:SAMPLE]
    filled = sum(bool(row.text("question")) for row in rows)
    asking = sum(asks(row.text("question")) for row in rows)
    for column, title in table.titles.items():
        if table.mapping.get(column) in (None, "method"):
            fuller = fold(title) in _QUESTION_TITLES and sum(column in row.cells for row in rows) > 2 * filled
            if fuller or (not asking and 2 * sum(asks(row.cells.get(column, "")) for row in rows) > len(rows)):
                role = "notes" if "问题" in table.titles[chosen[0]] else "title"
                table.mapping |= dict.fromkeys(chosen, role) | {column: "question"}
                return


def _cites(value: Cell) -> bool:
    """Whether the cell names a subclause of chapters 4 to 10, where the requirements are."""
    return any(re.match(r"(?:[4-9]|10)\.", clause.number) for clause in parse_references(value).clauses)


def _settle_clauses(table: SheetTable) -> None:
    """Keep a column for each system, or else the one column that holds clause numbers."""
    titles = table.titles
    columns = table.columns("clause")
    readable = {column: _share(table, column, lambda value: not parse_references(value).ask) for column in columns}
    none_readable = not any(readable.values())

    def merit(column: int) -> tuple[int, float]:
        return round(readable[column]), _share(table, column, _cites)

    keep = [column for column in columns if systems_in(titles[column]) and (readable[column] or none_readable)]
    if columns and not keep:
        keep = [max(columns, key=merit)]
    for column in set(columns) - set(keep):
        del table.mapping[column]
    if none_readable and (found := _clauses_under_another_title(table)) is not None:
        table.mapping = {column: key for column, key in table.mapping.items() if key != "clause"} | {found: "clause"}


def _clauses_under_another_title(table: SheetTable) -> int | None:
    """The column that cites clauses under a title such as 序号 or 标准要求."""
    for column in table.titles:
        is_spare = table.mapping.get(column) in (None, "system", "title")
        if is_spare and _share(table, column, lambda value: _cites(value) and len(str(value)) < 60) > 0.8:
            return column
    return None


def _settle_verdicts(table: SheetTable, legend: Legend) -> None:
    """A verdict column that holds prose is notes, and a notes column that holds verdicts is the verdict."""

    def prose(value: Cell) -> bool:
        words = fold(value)
        hedged = len(words) <= 5 and re.search("符合|合格|满足", words)
        return len(words) > 1 and not (hedged or words.isdigit()) and parse_verdict(value, legend).ask is not None

    def worded(value: Cell) -> bool:
        return len(fold(value)) > 1 and fold(value) not in ("yes", "no")

    first_question = min(table.columns("question") or table.mapping)
    for column in table.columns("verdict"):
        if fold(table.title(column)).endswith("no") and column < first_question:  # the running number
            del table.mapping[column]
        elif _share(table, column, prose) > 0.5:  # 检查结果 often holds what was seen
            table.mapping[column] = "notes"
    for column in table.columns("notes"):
        ticked = option_of(table, column) and _share(table, column, is_tick) == 1
        judged = _share(table, column, lambda value: parse_verdict(value, legend).verdict) > 0.8
        if ticked or (judged and _share(table, column, worded) and not table.columns("verdict")):
            table.mapping[column] = "verdict"
