"""A firm's own checklist, or one of our exports, as rows to import."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from audits.campaigns.checklist_files.reading.columns import (
    FIELDS,
    WITHOUT_QUESTIONS,
    is_other_form,
    is_tick,
    settle_columns,
)
from audits.campaigns.checklist_files.reading.references import ClauseRef, References, parse_references, systems_in
from audits.campaigns.checklist_files.reading.row_verdicts import is_legend, judge, legends_of
from audits.campaigns.checklist_files.reading.verdicts import Judgement, Legend
from audits.office.asides import Aside, asks
from audits.office.cells import fold, plain, text_of
from audits.office.errors import MissingColumn, OfficeError
from audits.office.tables import Layout, SheetRow, SheetTable, Source, read_tables

_DEPARTMENT = re.compile(
    r"(?:[被受](?:审核?|检查?|稽核?)(?:部门|单位)|(?<![一-鿿])(?:审核)?部门|(?i:department))\s*(?::\s*|$)"
)
_OPENS_WITH_CLAUSE = re.compile(r"[QES/]{0,5} ?(?:第|(?i:clause|section) )?(?:[4-9]|10)(?:\.\d+)*(?![\d、)])")


@dataclass
class ChecklistRow:
    sheet: str
    row: int
    clauses: list[ClauseRef]
    question: str
    notes: str
    verdict: str | None
    grade: str | None
    clause_ask: str | None
    verdict_ask: str | None
    department: str = ""
    evidence_type: str = ""
    method: str = ""
    row_id: str = ""
    version: str = ""
    extra: dict[str, str] = field(default_factory=dict)  # by title, the columns that no field took
    typed: dict[str, str] = field(default_factory=dict)  # by key, the text of every field that has a column

    @property
    def ask(self) -> str | None:
        """What a person must settle."""
        lost = not (self.question or self.clauses or self.row_id)
        asked = " ".join(filter(None, [self.clause_ask, self.verdict_ask]))
        return asked or (_("This row has neither a clause nor a question.") if lost else None)


def read_checklist(data: bytes, mapping: Mapping[str, Layout] | None = None) -> list[ChecklistRow]:
    return checklist_rows(checklist_tables(data, mapping))


def checklist_tables(source: Source, mapping: Mapping[str, Layout] | None = None) -> list[SheetTable]:
    """The tables with their column mapping, for a person to check in a preview."""
    try:
        tables = read_tables(source, FIELDS, mapping)
    except MissingColumn as error:
        try:
            tables = read_tables(source, WITHOUT_QUESTIONS, mapping)
        except MissingColumn:
            raise error from None
    for table, legend in zip(tables, legends_of(tables), strict=True):
        if not (mapping or {}).get(table.sheet, Layout()).columns:
            settle_columns(table, legend)
    return [table for table in tables if table.sheet in (mapping or {}) or not is_other_form(table)] or tables


def checklist_rows(tables: list[SheetTable]) -> list[ChecklistRow]:
    rows = [row for table, legend in zip(tables, legends_of(tables), strict=True) for row in _read(table, legend)]
    if not rows:
        raise OfficeError(_("The file has a header but no checklist rows under it."))
    return rows


def _read(table: SheetTable, legend: Legend) -> list[ChecklistRow]:
    items: list[ChecklistRow] = []
    department, section = "", References()
    titles, keys = table.titles, set(table.mapping.values())
    following = dict(zip((row.number for row in table.rows), table.rows[1:], strict=False))
    numbered = not table.columns("clause") and _questions_open_with_clauses(table)
    entries: list[SheetRow | Aside] = [*table.asides, *table.rows]
    for row in sorted(entries, key=lambda entry: entry.number):
        if isinstance(row, Aside):
            department = _department(row) or department
            if row.heading:
                section = _heading_clauses(text_of(row.cells[0]))
            continue
        if is_legend(row):
            continue
        references = _references(row)
        if numbered:
            references = _heading_clauses(row.text("question"), whole=False)
        if not references.clauses and not references.ask and not table.columns("row_id"):
            references = section
        judgement, remarks = judge(row, legend)
        item = ChecklistRow(
            sheet=row.sheet,
            row=row.number,
            clauses=list(references.clauses),
            question=row.text("question"),
            notes="\n".join(filter(None, [row.text("notes"), *remarks])),
            verdict=judgement.verdict,
            grade=judgement.grade,
            clause_ask=references.ask or _lost_zero(references, items, row),
            verdict_ask=judgement.ask,
            department=row.text("department") or department,
            evidence_type=row.text("evidence_type"),
            method="\n".join(_methods(row)),
            row_id=row.text("row_id").strip(),
            version=row.text("version").strip(),
            extra={titles[c] or str(c + 1): text for c, value in row.unmapped.items() if (text := text_of(value))},
            typed={key: row.text(key) for key in keys},
        )
        answered = bool(item.notes or judgement != Judgement())
        if row.exported:
            items.append(item)
        elif items and _continues(row, item, items[-1]):
            _extend(items[-1], item, row)
        elif not answered and _is_heading(item, row, following.get(row.number)):
            if references is not section:
                section = references
            elif item.question:
                section = _heading_clauses(item.question)
        else:
            item.question = item.question or row.text("title")
            items.append(item)
    return items


def _department(aside: Aside) -> str:
    """From a form's head: "受审核部门：生产部", or the label and the name in cells of their own."""
    texts = [text_of(cell).replace("：", ":") for cell in aside.cells]
    for text, beside in zip(texts, [*texts[1:], ""], strict=True):
        if label := _DEPARTMENT.search(text):
            name = re.split(r"\s{2,}|\n|\s(?=\S+:)", text[label.end() :] or beside)[0].strip("_ ")
            return "" if ":" in name or name.endswith(("负责人", "日期", "审核员")) else name
    return ""


def _references(row: SheetRow) -> References:
    found = []
    for column, value in row.filled("clause").items():
        systems = systems_in(row.text("system")) or systems_in(row.table.title(column))
        found.append(parse_references(value, systems if len(systems) == 1 or row.text("system") else ()))
    clauses = dict.fromkeys(clause for references in found for clause in references.clauses)
    return References(list(clauses), next((references.ask for references in found if references.ask), None))


def _heading_clauses(text: str, whole: bool = True) -> References:
    match = _OPENS_WITH_CLAUSE.match(plain(text))
    return References(parse_references(text if whole else match[0]).clauses) if match else References()


def _questions_open_with_clauses(table: SheetTable) -> bool:
    """Numbers before the questions are clauses, unless they count up from 1."""
    numbers = [match[1] for row in table.rows if (match := re.match(r"(\d+)\.\d", plain(row.text("question")[:9])))]
    return bool(numbers) and all(4 <= int(number) <= 10 for number in numbers)


def _lost_zero(references: References, items: list[ChecklistRow], row: SheetRow) -> str | None:
    """A spreadsheet stores a typed 3.10 as 3.1, which shows when it follows 3.9."""
    if not (isinstance(row.value("clause"), float) and references.clauses and items and items[-1].clauses):
        return None
    number = references.clauses[0].number
    if not number.endswith(".1") or items[-1].clauses[-1].number != number[:-1] + "9":
        return None
    return _("Is this clause %(number)s or %(number)s0? The spreadsheet drops a final zero.") % {"number": number}


def _methods(row: SheetRow) -> Iterator[str]:
    for column, value in row.filled("method").items():
        yield row.table.title(column) if is_tick(value) else text_of(value)


def _continues(row: SheetRow, item: ChecklistRow, above: ChecklistRow) -> bool:
    """A further line of the row above: its question is merged over both, or only more notes follow."""
    if row.table.columns("row_id") or ((item.clause_ask or item.verdict_ask) and item.ask != above.ask):
        return False
    if item.verdict and (item.verdict, item.grade) != (above.verdict, above.grade):
        return False
    if questions := row.filled("question"):
        return row.inherited.issuperset(questions) and item.question == above.question
    return bool(item.notes) and not item.verdict and row.inherited.issuperset(row.filled("clause"))


def _extend(above: ChecklistRow, item: ChecklistRow, row: SheetRow) -> None:
    above.clauses += [clause for clause in item.clauses if clause not in above.clauses]
    notes = [text_of(value) for column, value in row.filled("notes").items() if column not in row.inherited]
    above.notes = "\n".join(filter(None, [above.notes, *notes]))
    for name in ("method", "evidence_type"):
        setattr(above, name, _joined(getattr(above, name), getattr(item, name)))
    above.extra |= {title: _joined(above.extra.get(title, ""), text) for title, text in item.extra.items()}


def _joined(first: str, second: str) -> str:
    return first if second in first else f"{first}\n{second}".lstrip("\n")


def _is_heading(item: ChecklistRow, row: SheetRow, following: SheetRow | None) -> bool:
    """A row with nothing to ask, or a bare title over the rows of its subclauses."""
    if not item.question:
        return True
    if asks(item.question) or len(item.question) > 70 or re.search(r"[。.;；]$|查|应|shall", item.question):
        return False
    if following is None or item.method or item.evidence_type:
        return False
    if _OPENS_WITH_CLAUSE.match(plain(item.question)) and len(row.cells) - len(row.inherited) == 1:
        return bool(row.table.columns("clause")) or asks(following.text("question"))
    over_questions = following.inherited.issuperset(following.filled("clause")) and asks(following.text("question"))
    if over_questions and len(fold(item.question)) <= 20 and row.filled("clause").keys() - row.inherited:
        return True
    below = _references(following).clauses
    return any(clause.number.startswith(own.number + ".") for own in item.clauses for clause in below)
