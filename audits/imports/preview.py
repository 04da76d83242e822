"""What the preview page shows of a file and its plan."""

from django.http import HttpRequest

from audits.common.pages import page_of
from audits.imports.importer import Importer
from audits.imports.layouts import field_titles
from audits.imports.plan import OpenQuestion, Plan, PlannedRow, RowState
from audits.office.grids import SheetGrid
from audits.office.tables import SheetTable

QUESTIONS_SHOWN = 50
ASIDES_SHOWN = 100


def layout_context(importer: Importer, grids: list[SheetGrid], tables: list[SheetTable]) -> dict[str, object]:
    """Each sheet's tables with what each column was taken for, and the rows that were set aside."""
    titles = field_titles(importer)
    sheets: dict[str, list] = {grid.name: [] for grid in grids}
    for table in tables:
        taken = [(title, titles.get(table.mapping.get(column, ""))) for column, title in table.titles.items()]
        sheets[table.sheet].append([(title, field) for title, field in taken if title or field])
    asides = [(table.sheet, aside) for table in tables for aside in table.asides]
    return {"sheets": list(sheets.items()), "asides": asides[:ASIDES_SHOWN]}


def plan_context(request: HttpRequest, plan: Plan) -> dict[str, object]:
    counts, state = plan.counts(), request.GET.get("state", "")
    page = page_of(request, _listed_entries(plan, state))
    waiting = [question for question in plan.questions.values() if _blocks_the_import(question)]
    return {
        "plan": plan,
        "figures": [(each, counts[each]) for each in RowState if counts[each]],
        "state": state,
        "waiting": waiting[:QUESTIONS_SHOWN],
        "further": len(waiting[QUESTIONS_SHOWN:]),
        "answered": _answered(plan, list(page)),
        "written": counts[RowState.NEW] + counts[RowState.CHANGED],
        "page": page,
    }


def _listed_entries(plan: Plan, state: str) -> list[PlannedRow]:
    """Those in the chosen state. By default, those that wait for an answer, and then all others that matter."""
    if state in RowState.values:
        return plan.having(state)
    waiting = plan.having(RowState.UNSETTLED, RowState.CONFLICT)
    return waiting + plan.having(RowState.NEW, RowState.CHANGED, RowState.LEFT_OUT)


def _blocks_the_import(question: OpenQuestion) -> bool:
    return question.is_open and any(entry.state != RowState.LEFT_OUT for entry in question.entries)


def _answered(plan: Plan, shown: list[PlannedRow]) -> list[OpenQuestion]:
    """Every answer can be changed: the first ones always, and the later ones when their rows are shown."""
    answered = [
        question
        for question in plan.questions.values()
        if not question.is_open and not all(entry.is_ticked_out for entry in question.entries)
    ]
    nearby = {question.key for entry in shown for question in entry.questions}
    return answered[:QUESTIONS_SHOWN] + [question for question in answered[QUESTIONS_SHOWN:] if question.key in nearby]
