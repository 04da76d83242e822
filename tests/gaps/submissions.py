from django.urls import reverse

from audits.gaps import coverage, matches
from audits.jobs import queue
from audits.standards import editing
from audits.standards.models import Standard
from tests.documents.builders import emergencies, upload
from tests.submissions import Submission


def submissions(cast):
    standard = Standard.objects.by_code("ISO 14001:2015")
    upload(cast.manager, emergencies())
    clause = standard.clauses.get(number="4.1")
    coverage.confirm(clause, cast.manager, status="missing")

    def remark():
        coverage.confirm(clause, cast.manager, status="missing", note="手册正在修订")

    def reword():
        editing.edit_clause(clause, cast.manager, body="应确定气候变化是否相关。")
        matches.request(Standard.objects.get(pk=standard.pk))  # as the commit would

    confirming = {"status": "missing", "note": "未找到"}
    return [
        Submission("gaps:new", [], "auditor", "It starts empty."),
        Submission("gaps:clause", [clause.pk], "auditor", remark, confirming),
        Submission("gaps:clause", [clause.pk], "auditor", reword, confirming),
        Submission("gaps:withdraw", [clause.pk], "auditor", remark, page=reverse("gaps:clause", args=[clause.pk])),
        Submission(
            "gaps:retry",
            [standard.pk],
            "auditor",
            "It matches the documents as they are then.",
            page=reverse("gaps:requirements", args=[standard.pk]),
            before=lambda: queue.cancel(matches.request(standard).job),
        ),
    ]
