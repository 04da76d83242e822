import pytest
from django.urls import reverse

from audits.common.history import changes_of
from audits.standards.finder import Hits
from audits.standards.mirror import INDEX, all_entries
from tests.standards.builders import import_clauses
from tests.support import form_values

ROWS = [
    ("1", "甲", ""),
    ("1.1", "乙", "应称重。1.2 应记录。"),
    ("1.3", "丙", "应上锁"),
    ("5.2", "", "kPa 以下。"),
    ("2", "丁", "水印"),
]


@pytest.fixture
def standard(db):
    return import_clauses("T 1", *ROWS)


@pytest.fixture
def change(standard, cast, as_user):
    client = as_user(cast.manager)

    def post(action, clause, **values):
        url = reverse(f"standards:{action}_clause", args=[standard.clauses.get(number=clause).pk])
        return client.post(url, form_values(client.get(url), **values) if values else {})

    return post


def outline(standard):
    return [(clause.number, clause.parent and clause.parent.number, clause.body) for clause in standard.clauses.all()]


def correct_everything(change):
    change("split", "1.1", kept="应称重。", number="１．２", body="应记录。")
    change("merge", "5.2")
    change("delete", "2")
    change("add", "1.3", number="1.3.1", body="应点检。")
    change("edit", "1.3", number="1.4")


CORRECTED = [
    ("1", None, ""),
    ("1.1", "1", "应称重。"),
    ("1.2", "1", "应记录。"),
    ("1.4", "1", "应上锁\n5.2 kPa 以下。"),
    ("1.3.1", "1", "应点检。"),
]


def test_split_merge_delete_add_and_renumber_keep_tree_and_search_right(standard, change):
    correct_everything(change)
    assert outline(standard) == CORRECTED
    assert [hit.clause.number for hit in Hits("记录", standard)[:]] == ["1.2"]
    assert INDEX.drift(all_entries()) == set()


def test_corrections_outlive_the_next_import(standard, change):
    correct_everything(change)
    import_clauses("T 1", *ROWS)
    assert outline(standard) == CORRECTED
    assert INDEX.drift(all_entries()) == set()


def test_corrections_given_up_on_purpose_stay_in_the_history(standard, change):
    before = outline(standard)
    correct_everything(change)
    import_clauses("T 1", *ROWS, keep_edits=False)
    assert outline(standard) == before
    assert changes_of(standard.clauses.get(number="1.1"))[0].values["body"] == ["应称重。", "应称重。1.2 应记录。"]


def test_a_stale_edit_is_refused_and_shows_both_texts(standard, change):
    version = standard.clauses.get(number="2").version
    change("edit", "2", body="first")
    page = change("edit", "2", body="second", version=version)
    assert [(conflict.theirs, conflict.yours) for conflict in page.context["conflicts"]] == [("first", "second")]
    assert standard.clauses.get(number="2").body == "first"


def test_saving_a_doubtful_clause_confirms_it(standard, change):
    standard.clauses.update(doubtful=True)
    change("edit", "2", body="水印")
    assert not standard.clauses.get(number="2").doubtful


def test_a_page_that_the_pdf_lacks_is_refused(change):
    assert change("edit", "2", page=9).context["form"].errors == {"page": ["The PDF has 1 pages."]}


def test_a_deleted_outline_comes_back_empty(iso14001, cast, as_user):
    import_clauses("ISO 14001:2015", ("4", "Context", "text"))
    as_user(cast.admin).post(reverse("standards:delete", args=[iso14001.pk]))
    assert type(iso14001).objects.by_code("ISO 14001:2015").clauses.get(number="4").body == ""
