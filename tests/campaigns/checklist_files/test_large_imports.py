"""An import keeps other writers waiting only while it writes."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from audits.campaigns import recording
from audits.campaigns.checklist_files.importing.importer import ChecklistImporter
from audits.common import history
from tests.campaigns.checklist_files.sheets import Workbook, export, upload


def queries_in_the_transaction(preview):
    with CaptureQueriesContext(connection) as made:
        assert preview.apply().startswith("Imported")
    statements = [query["sql"] for query in made]
    first = next(
        index for index, sql in enumerate(statements) if sql.startswith('SELECT "imports_upload"') and "NOT" in sql
    )
    last = max(index for index, sql in enumerate(statements) if sql.startswith('UPDATE "imports_upload"'))
    return last - first


def test_the_transaction_does_not_grow_with_the_rows(cast, audit, auditor):
    def import_rows(count):
        book = Workbook(export(auditor, audit))
        for row in range(count):
            book.set(row, Clause="7.2", Question=f"改写 {count} {row}？", Notes=f"记录 {count}", Department="仓库")
        added = [["8.2", None, f"新 {count} {row}？", None, "OK", "已查", None, "喷涂车间"] for row in range(count)]
        book.rows = book.rows + added
        return queries_in_the_transaction(upload(auditor, audit, book))

    assert import_rows(2) == import_rows(5)


def test_a_new_rows_answer_is_recorded_like_any_other(cast, audit, auditor):
    upload(auditor, audit, "条款,审核要点,结论,记录,部门\n8.2,演练了吗？,OK,已查,仓库\n".encode()).apply()
    item = audit.items.get(question="演练了吗？")
    assert (item.recorded_by, item.requirement[:3], item.verdict) == (cast.auditor, "8.2", "conforming")
    assert history.changes_of(item).get().values == {"verdict": ["", "conforming"], "notes": ["", "已查"]}


@pytest.fixture
def meanwhile(monkeypatch):
    """Have something happen once, between the plan and the transaction."""
    prepare, waiting = ChecklistImporter.prepare, []

    def prepare_and_wait(importer, entries):
        prepare(importer, entries)
        if waiting:
            waiting.pop()()

    monkeypatch.setattr(ChecklistImporter, "prepare", prepare_and_wait)
    return waiting


def test_a_note_saved_while_the_import_is_planned_is_not_overwritten(cast, audit, auditor, meanwhile):
    preview = upload(auditor, audit, Workbook(export(auditor, audit)).set(0, Notes="线下").set(1, Notes="另一行"))
    meanwhile.append(lambda: recording.record(audit.items.first(), cast.second_auditor, notes="线上"))
    assert "changed since the preview" in preview.apply()
    assert [item.notes for item in audit.items.all()[:2]] == ["线上", ""]


def test_a_row_added_while_the_import_is_planned_is_not_added_again(cast, audit, auditor, meanwhile):
    preview = upload(auditor, audit, "审核要点,结论,部门\n演练了吗？,OK,仓库\n".encode())
    meanwhile.append(lambda: recording.add_question(audit, cast.manager, question="演练了吗？", department=cast.store))
    assert "changed since the preview" in preview.apply()
    assert audit.items.filter(question="演练了吗？").count() == 1


def test_colleagues_who_keep_recording_other_rows_do_not_stop_an_import(cast, audit, auditor, meanwhile):
    preview = upload(auditor, audit, Workbook(export(auditor, audit)).set(0, Notes="线下"))
    meanwhile += [lambda n=n: recording.record(audit.items.last(), cast.second_auditor, notes=f"{n}") for n in range(9)]
    assert preview.apply() == "Imported: 0 new, 1 changed, 0 left out."
    assert (audit.items.first().notes, audit.items.last().notes) == ("线下", "8")
