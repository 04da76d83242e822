"""The tables of a compiled input. The same ones serve its page and the report."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from audits.accounts.models import User
from audits.campaigns.words_by_kind import WORDS
from audits.reports.layout import Field, Table
from audits.reports.values import Excerpt, PrintedLink
from audits.reviews.compiling.source import chart_from
from audits.reviews.models import Input

DEPARTMENT, DAY = Field("department", _("Department"), 1.3), Field("day", _("Date"), 1.2, centred=True)
STATE, CHANGE = Field("state", _("Status"), 1.2, centred=True), Field("change", _("Change"), 1.6)
DECISION = [
    Field("name", _("What was decided"), 3),
    Field("owner", _("Owner"), 1.3),
    Field("due", _("Due date"), 1.3, centred=True),
]
FINDING = [Field("number", _("Number"), centred=True), DAY, DEPARTMENT, Field("fact", _("What was found"), 3.5)]

FIGURES = Table(
    Field("figures", _("Figures")),
    Field("label", _("Figure"), 3),
    Field("now", _("This period"), centred=True),
    Field("before", _("Period before"), centred=True),
    Field("change", _("Change"), centred=True),
    compact=True,
)
TABLES = [
    Table(Field("decisions", _("Earlier decisions")), *DECISION, STATE, Field("result", _("What was done"), 2.4)),
    Table(Field("obligations", _("Changes in the period")), DAY, Field("name", _("Name"), 3), CHANGE),
    Table(
        Field("aspects", _("Significant aspects")),
        Field("name", _("Environmental aspect"), 2.4),
        DEPARTMENT,
        Field("controls", _("Controls"), 3),
        CHANGE,
    ),
    Table(
        Field("results", _("Against the target or limit")),
        Field("name", _("Name"), 3),
        Field("target", _("Target or limit"), 1.7, centred=True),
        Field("actual", _("This period"), 1.4, centred=True),
        Field("before", _("Period before"), 1.4, centred=True),
        Field("outcome", _("Result"), 1.6),
    ),
    Table(
        Field("open_findings", _("Not closed at the period’s end")),
        *FINDING,
        Field("due", _("Close by"), 1.2, centred=True),
    ),
    Table(
        Field("breaches", _("Requirements not met")),
        Field("name", _("Requirement"), 2.5),
        DEPARTMENT,
        Field("notes", WORDS["compliance"]["notes"], 3.5),
    ),
    Table(
        Field("audits", _("Internal audits")),
        DAY,
        Field("name", _("Name"), 2.2),
        STATE,
        Field("conclusion", _("Audit conclusion"), 3.4),
    ),
    Table(Field("complaints", _("Findings raised from complaints")), *FINDING),
]


def record_link(reader: User, text: str, url: str) -> PrintedLink | str:
    return PrintedLink(text, url) if reader.sees_everything else text


def compiled(part: Input, digest: dict[str, Any], reader: User, most: int | None = None) -> dict[str, Any]:
    """An input's `note`, `charts`, and the rows of `figures` and of each table, linked as far as `reader` may go."""
    url = part.get_absolute_url()

    def counted(key: str, number: int | None) -> PrintedLink | str:
        return "–" if number is None else PrintedLink(number, f"{url}{key}/" if number else "")

    figures = [
        {
            "label": each["label"],
            "now": counted(each["key"], each["now"]),
            "before": counted(f"{each['key']}-before", each["before"]),
            "change": "" if each["before"] in (None, each["now"]) else f"{each['now'] - each['before']:+}",
        }
        for each in digest["figures"]
    ]

    def table(rows: list[dict[str, Any]]) -> list[Any]:
        shown = [
            {column: record_link(reader, **cell) if isinstance(cell, dict) else cell for column, cell in row.items()}
            for row in rows[:most]
        ]
        return Excerpt(shown, len(rows)) if len(rows) > len(shown) else shown

    tables = {each.field.key: table(digest["tables"].get(each.field.key, [])) for each in TABLES}
    return {"note": digest["note"], "figures": figures, "charts": list(map(chart_from, digest["charts"])), **tables}
