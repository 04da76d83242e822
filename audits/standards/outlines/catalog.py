"""The shipped outlines: numbers, titles and questions of our own, never a standard's text."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from audits.text.clause_numbers import code_key

Texts = dict[str, str]  # by language: zh, en


@dataclass(frozen=True)
class OutlineClause:
    number: str
    title: Texts
    demands: list[str] = field(default_factory=list)  # "document", "record"
    keywords: list[str] = field(default_factory=list)
    change: Texts = field(default_factory=dict)
    questions: list[Texts] = field(default_factory=list)
    questions_from: str | list[str] = ""  # "ISO 14001:2015 6.1.4"


@dataclass(frozen=True)
class Outline:
    code: str
    aliases: list[str]
    system: str
    title: Texts
    clauses: dict[str, OutlineClause]
    note: Texts = field(default_factory=dict)

    @property
    def keys(self) -> list[str]:
        return [code_key(name) for name in [self.code, *self.aliases]]

    def questions(self, number: str) -> list[Texts]:
        clause = self.clauses[number]
        sources = [clause.questions_from] if isinstance(clause.questions_from, str) else clause.questions_from
        borrowed = []
        for source in filter(None, sources):
            code, _space, its_number = source.rpartition(" ")
            borrowed += outlines()[code].questions(its_number)
        return borrowed + clause.questions


@cache
def outlines() -> dict[str, Outline]:
    found = {}
    for path in sorted(Path(__file__).parent.glob("iso*.toml")):
        data = tomllib.loads(path.read_text("utf-8"))
        clauses = {clause["number"]: OutlineClause(**clause) for clause in data.pop("clauses")}
        data.setdefault("aliases", [])
        found[data["code"]] = Outline(**data, clauses=clauses)
    return found


def outline_for(code: str) -> Outline | None:
    """The outline that a code names, as in "GB/T24001-2016 idt ISO 14001:2015"."""
    key = code_key(code)
    for outline in outlines().values():
        if key.startswith(tuple(outline.keys)):
            return outline
    return None
