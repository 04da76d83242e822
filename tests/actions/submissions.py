from django.urls import reverse

from audits.actions import workflow
from audits.campaigns import recording
from tests.campaigns.builders import DUE, department_audit
from tests.submissions import Submission


def submissions(cast):
    gap = department_audit(cast, kind="gap").items.first()
    for description in ("修订程序", "培训"):
        recording.assign_action(gap, cast.auditor, description=description, owner=cast.member, due=DUE)
    action, done = gap.actions.all()
    workflow.report_done(done, cast.member, result="已培训")

    def reword():
        workflow.edit(action, cast.manager, description="修订程序并发放")

    def redo():
        workflow.verify(done, cast.manager, effective=False, verification="没有签到表")
        workflow.report_done(done, cast.member, result="已补训")

    return [
        Submission("actions:detail", [action.pk], "member", reword, {"result": "已修订"}),
        Submission("actions:detail", [done.pk], "auditor", redo, {"effective": True, "verification": "已查"}),
        Submission("actions:edit", [action.pk], "auditor", reword, {"owner": cast.outsider.pk}),
        Submission("actions:delete", [action.pk], "auditor", reword, page=reverse("actions:edit", args=[action.pk])),
    ]
