from django.urls import reverse

from audits.standards.checklist import topics
from audits.standards.models import Clause


def test_a_question_may_cite_clauses_of_several_standards(iso14001, cast, as_user):
    clauses = list(Clause.objects.filter(number="7.2", standard__outline__in=["ISO 14001:2015", "ISO 9001:2015"]))
    url = reverse("standards:new_question", args=[iso14001.pk])
    as_user(cast.auditor).post(url, {"clauses": [clause.pk for clause in clauses], "text_zh": "特种作业证是否有效？"})
    for clause in clauses:
        [topic] = [topic for topic in topics(clause.standard) if topic.clause == clause]
        assert topic.questions[-1].text == "特种作业证是否有效？"


def test_a_question_needs_words(iso14001, cast, as_user):
    url = reverse("standards:new_question", args=[iso14001.pk])
    page = as_user(cast.auditor).post(url, {"clauses": [iso14001.clauses.first().pk]})
    assert list(page.context["form"].errors) == ["text_zh"]
