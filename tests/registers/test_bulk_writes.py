"""While one person's transaction runs, every other save waits. So large work takes no query for each row."""

from datetime import date

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from audits.accounts.models import Organisation
from audits.registers import objectives, obligations
from audits.registers.models import Aspect, Objective, Obligation, Reading
from audits.registers.periods import DAY
from tests.imports.driver import Import
from tests.registers.builders import FACTORS, aspect, objective, obligation, rule, workbook
from tests.standards.builders import import_clauses

FEW, MANY = 2, 20  # SQLite takes a larger insert in several batches


def queries_of(work, *arguments, **values):
    with CaptureQueriesContext(connection) as queries:
        work(*arguments, **values)
    return len(queries)


def aspect_rows(names, score):
    return [["部门", "环境因素", *FACTORS], *(["仓库", name, 5, 5, score] for name in names)]


def obligation_rows(names, number):
    successors = [*names[1:], None]
    rows = ([name, "2020-01-01", successor, f"第{number}项"] for name, successor in zip(names, successors, strict=True))
    return [["名称", "实施日期", "替代文件", "适用要求"], *rows]


def objective_rows(names, value):
    return [["目标", "目标值", "2025-01", "2025-02"], *([name, f"≤{value}", value, value] for name in names)]


@pytest.mark.parametrize(
    ("model", "rows"), [(Aspect, aspect_rows), (Obligation, obligation_rows), (Objective, objective_rows)]
)
def test_importing_new_and_changed_entries(cast, as_user, model, rows):
    rule(cast)
    client, url = as_user(cast.manager), reverse(f"registers:import_{model._meta.model_name}")
    Import(client, url, workbook(rows(["已有的"], 1))).apply()
    counts = {}
    for size in (FEW, MANY):
        names = [f"条目{size}-{number}" for number in range(size)]
        adding = queries_of(Import(client, url, workbook(rows(names, 1))).apply)
        preview = Import(client, url, workbook(rows(names, 2))).answer("Where the site and the file differ", "file")
        assert preview.counts == {"changed": size}
        counts[size] = adding, queries_of(preview.apply)
        assert Import(client, url, workbook(rows(names, 2))).counts == {"unchanged": size}
    assert counts[FEW] == counts[MANY]


def test_saving_the_scoring_rule(cast):
    counts = []
    for size in (FEW, MANY):
        Aspect.objects.all().delete()
        rule(cast)
        for number in range(size):
            aspect(cast, 4, 4, 3 + number % 2)
        counts.append(queries_of(rule, cast, threshold=13))
        assert not Aspect.objects.filter(significant=True).exists()
    assert counts[0] == counts[1]


def test_recording_daily_values(cast):
    counts = []
    for size in (FEW, MANY):
        point = objective(cast, frequency="day")
        days = [date(2025, 1, 1) + number * DAY for number in range(size)]
        for value in (1, 2, None):
            counts.append(queries_of(objectives.record_values, point, cast.auditor, values=dict.fromkeys(days, value)))
            assert list(Reading.objects.values_list("value", flat=True)) == ([value] * size if value else [])
    assert counts[:3] == counts[3:]


def test_starting_an_evaluation(cast):
    Organisation.current()  # its first use creates it
    counts = []
    for size in (FEW, MANY):
        text = import_clauses(f"规定{size}", *((str(number + 1), "", "应当密闭。") for number in range(size)))
        laws = [obligation(cast, standard=text, articles=text.clauses.all()), *(obligation(cast) for _ in range(size))]
        counts.append(queries_of(obligations.start_evaluation, cast.auditor, obligations=laws, title="评价"))
    assert counts[0] == counts[1]
