"""What one row of a file does to its row of the audit: worked out for the preview, and then written."""

import re
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from audits.accounts.models import Department, User
from audits.campaigns import findings, recording
from audits.campaigns.checklist_building import requirement_row
from audits.campaigns.checklist_files import answers
from audits.campaigns.checklist_files.clauses import ClauseFinder
from audits.campaigns.checklist_files.departments import DepartmentFinder
from audits.campaigns.checklist_files.lines import DERIVED, STAMPED, Line
from audits.campaigns.checklist_files.pairing import NAMING, Lookalikes
from audits.campaigns.checklist_files.reading.rows import ChecklistRow
from audits.campaigns.checklist_files.reading.verdicts import parse_grade
from audits.campaigns.models import Audit, Finding, Item
from audits.common.errors import passes
from audits.common.language import labelled
from audits.imports.baseline import digest
from audits.imports.plan import PlannedRow
from audits.office.cells import fold, text_of
from audits.standards.checklist import Topic, Verdict
from audits.standards.models import Clause


@dataclass
class Setting:
    """What all the rows of one import share."""

    audit: Audit
    user: User
    clauses: ClauseFinder
    departments: DepartmentFinder
    lookalikes: Lookalikes
    barred: set[int]
    by_department: bool  # the audit has a checklist for each
    sole_department: Department | None  # of all the file's exported rows


@dataclass
class Edit:
    setting: Setting
    row: ChecklistRow
    entry: PlannedRow
    line: Line | None = None  # none: a new row
    exported: dict[str, str] = field(default_factory=dict)
    clauses: list[Clause] | None = None  # none: those it has
    department: Department | None = None
    site: dict[str, str] = field(default_factory=lambda: dict.fromkeys(STAMPED, ""))
    values: dict[str, str] = field(default_factory=dict)  # the fields that change
    kept: list[str] = field(default_factory=list)  # what was typed and has no field

    def plan(self) -> None:
        if self.line:
            self.site, self.department = self.line.texts, self.line.department
            self._reword()
        else:
            self._place()
        self._merge("evidence_type", _("Evidence type"), self.row.evidence_type)
        self._judge()
        self._keep_the_rest()
        self._check()

    @property
    def notes_label(self) -> str:
        return str(self.setting.audit.words["notes"])

    def _final(self, key: str) -> str:
        return self.values.get(key, self.site[key])

    def _merge(self, key: str, label: str, typed: str, **how: Any) -> bool:
        """Whether the field changes. A column that the file lacks says nothing about it."""
        typed = text_of(typed).replace("\0", "")
        if typed or key in self.row.typed:
            text = self.entry.merge(label, self.site[key], typed, self.exported.get(key), **how)
            if text != self.site[key]:
                self.values[key] = text
        return key in self.values

    def _is_news(self, key: str, text: str) -> bool:
        """Neither what was exported nor what the site has."""
        return digest(text) not in (self.exported.get(key, digest("")), digest(self.site[key]))

    def _was_typed(self, key: str) -> bool:
        return key in self.row.typed and self._is_news(key, self.row.typed[key])

    def _place(self) -> None:
        """A row with no identity is one that the audit has, if it asks the same of the same department."""
        row, entry, setting = self.row, self.entry, self.setting
        clauses = setting.clauses.find(row, entry)
        loses_words = bool(entry.questions) or setting.clauses.leaves_out(row)
        needed = setting.by_department or "row_id" not in row.typed  # a firm's own form has no such column
        self.department = setting.departments.find(row, entry, needed=needed, usual=setting.sole_department)
        question = text_of(row.question).replace("\0", "")
        if not question and clauses is not None:
            question = "\n".join(requirement_row(Topic(clause, [])).question for clause in clauses)
            question = (
                question or entry.retype((row.sheet, row.row), _("This row has no question. Type one."), str) or ""
            )
        if not entry.is_waiting:
            cited = [clause.pk for clause in clauses or ()]
            self.line = setting.lookalikes.take(self.department.pk if self.department else None, question, cited)
        reference = setting.clauses.reference(clauses or [])
        if self.line:
            self.site = self.line.texts
        else:
            entry.new, self.clauses = True, clauses or []
            self.values |= {"question": question, "clause": reference}
            entry.change(_("Clauses"), "", reference)
            entry.change(_("Department"), "", self.department)
            if question != text_of(row.question):
                entry.change(pgettext("checklist", "Question"), "", question)
        typed = " ".join(row.typed.get("clause", "").split())
        if loses_words and typed and fold(typed) != fold(reference):
            self._keep(_("Clause as typed"), typed)
        if row.department and not (self.department or entry.is_waiting):
            self._keep(_("Department"), row.department)

    def _reword(self) -> None:
        """An exported row's own question, clauses and department, where they were changed offline."""
        row, entry, setting = self.row, self.entry, self.setting
        if text_of(row.question):
            self._merge("question", pgettext("checklist", "Question"), row.question)
        if self._was_typed("clause") and not self._is_mangled():
            clauses = setting.clauses.find(row, entry)
            if clauses is not None and self._merge("clause", _("Clauses"), setting.clauses.reference(clauses)):
                self.clauses = clauses
        if self._was_typed("department"):
            department = setting.departments.find(row, entry, needed=False)
            if not entry.is_waiting and self._merge("department", _("Department"), str(department or "")):
                self.department = department
        if self.site["verdict"] and self.values.keys() & {"clause", "department"}:
            entry.refuse(_("Clear the verdict before moving a row to another clause or department."))

    def _is_mangled(self) -> bool:
        """Opening a CSV file, a spreadsheet makes a date of 6.1.2, and 3.1 of 3.10."""
        typed, reference = self.row.typed["clause"].strip(), self.site["clause"]
        if re.fullmatch(r"\d+\.\d+0", reference):
            return typed == reference.rstrip("0")
        dated = re.fullmatch(r"[-\d /:年月日]+|\d+-[A-Z][a-z]{2}", typed) and not self.row.clauses
        return bool(dated and re.fullmatch(r"\d+\.\d+(\.\d+)?", reference))

    def _judge(self) -> None:
        row, audit = self.row, self.setting.audit
        verdict, grade = answers.judgement_of(row, audit, self.entry) or (None, "")
        if not answers.is_clear(row, audit):
            self._keep(_("Verdict as typed"), text_of(row.typed.get("verdict")))
        if verdict is not None and self._may_rejudge(verdict):
            self._merge("verdict", _("Verdict"), verdict, show=answers.verdict_label)
        self._merge_notes()
        typed = row.typed.get("grade", "").strip()
        if grade and audit.raises_findings and self._final("verdict") == Verdict.NONCONFORMING:
            self._grade(grade)
        elif (grade or fold(typed)) and digest(grade or parse_grade(typed) or typed) != self.exported.get("grade"):
            self._keep(_("Grade"), typed or answers.grade_label(grade))

    def _merge_notes(self) -> None:
        """Notes that became a finding's fact stay; other words are kept beside them."""
        typed, finding = text_of(self.row.notes), self.line.finding if self.line else None
        if passes(recording.check_keeps_fact, finding, self.site["notes"], typed):
            self._merge("notes", self.notes_label, typed, join=True)
        elif (typed or "notes" in self.row.typed) and self._is_news("notes", typed):
            self._keep(self.notes_label, typed)
            text = _("The notes stay, as they are the fact of finding %(number)s. To change them, edit the finding.")
            self.entry.remarks.append(text % {"number": self.site["finding"]})

    def _may_rejudge(self, verdict: str) -> bool:
        """A verdict stays while a finding stands on it."""
        if not self.site["finding"] or not self._is_news("verdict", verdict):
            return True
        self._pass_over(
            _("The verdict cannot become “%(verdict)s” until finding %(number)s is withdrawn.")
            % {
                "verdict": answers.verdict_label(verdict) or self.setting.audit.words["unjudged"],
                "number": self.site["finding"],
            }
        )
        return False

    def _pass_over(self, text: str) -> None:
        if self.entry.choose(text, text, {"rest": _("Import the rest of the row")}):
            self.entry.remarks.append(text)

    def _grade(self, grade: str) -> None:
        """A grade belongs to the finding."""
        finding = self.line.finding if self.line else None
        if not self._is_news("grade", grade):
            return
        if finding:
            finding.audit = self.setting.audit
            if not findings.may_edit(finding, self.setting.user):
                text = _("You cannot change the grade of finding %(number)s to “%(grade)s”.")
                self._pass_over(text % {"number": finding.number, "grade": answers.grade_label(grade)})
                return
        if self._merge("grade", _("Grade"), grade, show=answers.grade_label) and not finding:
            if not self._final("notes").strip() and not self.entry.is_waiting:
                text = _("A row with a grade raises a finding, which needs its fact. What was seen?")
                if fact := self.entry.retype(("fact", self.row.sheet, self.row.row), text, str):
                    self.values["notes"] = fact
                    self.entry.change(self.notes_label, "", fact)
            if fact := self._final("notes").strip():
                self.entry.remarks.append(_("This raises a finding: “%(fact)s”") % {"fact": fact})

    def _keep(self, label: str, text: str) -> None:
        """Unless an earlier import did, perhaps in another language."""
        if text and not any(f"{colon}{text}\n" in self.site["hint"] + "\n" for colon in (": ", "：")):
            self.kept.append(labelled(label, text))

    def _keep_the_rest(self) -> None:
        row = self.row
        typed = {key: answers.typed_into(row, key, self.site[key], self.exported) for key in DERIVED}
        if typed["title"] and not self._is_known_title(typed["title"]):
            self._keep(pgettext("checklist", "Title"), typed["title"])
        self._keep(_("Evidence"), typed["evidence"])
        if not self.site["finding"]:  # a spreadsheet may make a date of its number
            self._keep(_("Finding no."), typed["finding"])
        self._keep(_("Audit method"), text_of(row.method))
        self.kept.append(typed["hint"])
        if spare := list(answers.spare_columns(row)):
            choices = {"keep": _("Keep their text beside each row"), "drop": _("Leave out")}
            self.kept += spare if self.entry.plan.option("spare", _("Other columns"), choices) == "keep" else []
        if added := answers.added_lines(self.site["hint"], "\n".join(self.kept).replace("\0", "")):
            self.values["hint"] = f"{self.site['hint']}\n{added}".strip()
            self.entry.change(_("Kept beside the row"), "", added)

    def _is_known_title(self, text: str) -> bool:
        clauses = [clause.pk for clause in self.clauses or ()] or (self.line.clause_ids if self.line else [])
        return text == self.row.question or self.setting.clauses.is_title(text, clauses)

    def _check(self) -> None:
        entry = self.entry
        if len(self.values.get("notes", "")) > recording.LONGEST_NOTES:
            entry.refuse(_("Notes may have %(limit)s characters at most.") % {"limit": recording.LONGEST_NOTES})
        touched = {each.pk for each in (self.department, self.line and self.line.department) if each}
        if touched & self.setting.barred and (self.answer or (self.line and self.values)):
            entry.refuse(_("This is your own department. Record the reason for auditing it first."))
        moved = [self.site[key] for key in NAMING if self.exported.get(key) not in (None, digest(self.site[key]))]
        if self.answer and moved and not all(map(self._matches_site, NAMING)):
            text = _("Since the export, this row has become “%(row)s”. Does the file’s answer still hold?")
            now = " ".join(self.site[key] for key in NAMING).strip()
            entry.choose((entry.key, now), text % {"row": now}, {"yes": _("Import it")})

    def _matches_site(self, key: str) -> bool:
        return digest(self.row.typed.get(key, self.site[key])) == digest(self.site[key])

    @property
    def answer(self) -> dict[str, str]:
        return {key: self.values[key] for key in ("verdict", "notes") if key in self.values}

    @property
    def wording(self) -> dict[str, str]:
        return {key: self.values[key] for key in ("question", "evidence_type", "hint") if key in self.values}

    def write_question(self) -> None:
        if (line := self.line) and (self.wording or self.values.keys() & {"clause", "department"}):
            clauses = list(line.item.clauses.all()) if self.clauses is None else self.clauses
            by = self.setting.user
            recording.edit_question(line.item, by, clauses=clauses, department=self.department, **self.wording)

    def write_grade(self, item: Item) -> Finding | None:
        """The finding that this raises, if any."""
        if "grade" not in self.values:
            return None
        if self.line and self.line.finding:
            findings.edit(self.line.finding, self.setting.user, grade=self.values["grade"])
            return None
        return findings.raise_from_row(item, self.setting.user, grade=self.values["grade"])
