from django.urls import reverse

from audits.actions import workflow
from audits.campaigns import findings, recording
from audits.campaigns.models import Finding
from tests.campaigns.builders import DUE, REQUIREMENT, answer, department_audit, do_actions, raised_finding
from tests.submissions import Submission


def submissions(cast):
    def stored(finding):
        return Finding.objects.get(pk=finding.pk)

    def row(step, finding, by, meanwhile, page="", **typed):
        return Submission(f"campaigns:{step}_finding", [finding.pk], by, meanwhile, typed, page)

    raised, disputed = raised_finding(cast), findings.dispute(raised_finding(cast), cast.member, reason="有标签")
    acting, verifying = answer(raised_finding(cast), cast), do_actions(answer(raised_finding(cast), cast), cast)
    observation = findings.confirm(raised_finding(cast, verdict="observation"), cast.member)
    findings.answer(observation, cast.member, correction="已采纳")
    item = recording.record(department_audit(cast).items.first(), cast.auditor, verdict="nonconforming", notes="无标签")

    def make_major():
        findings.edit(stored(raised), cast.manager, grade="major", fact="十只废油桶没有标签")

    def redo_with_other_evidence():
        findings.verify(stored(verifying), cast.second_auditor, effective=False, verification="看不清", method="paper")
        do_actions(verifying, cast)

    new = {"source": "complaint", "fact": "异味", "requirement": REQUIREMENT}
    return [
        Submission("campaigns:new_finding", [], "auditor", "It shows no record.", new),
        Submission(
            "campaigns:raise_finding",
            [item.pk],
            "auditor",
            lambda: recording.record(item, cast.manager, verdict="observation"),
            {"requirement": REQUIREMENT},
        ),
        row("confirm", raised, "member", make_major, reverse("campaigns:finding", args=[raised.pk])),
        row("dispute", raised, "member", make_major, reason="有标签"),
        row("edit", raised, "auditor", lambda: findings.confirm(stored(raised), cast.member), fact="两只桶"),
        row("extend", raised, "auditor", make_major, due=DUE, reason="停产"),
        row("withdraw", raised, "auditor", make_major, reason="误判"),
        row(
            "uphold", disputed, "auditor", lambda: findings.edit(disputed, cast.manager, fact="另一事"), reason="有照片"
        ),
        row("answer", acting, "member", lambda: findings.answer(stored(acting), cast.manager, cause="甲"), cause="乙"),
        row("act", acting, "member", lambda: workflow.delete(acting.actions.get(), cast.manager), description="培训"),
        row(
            "verify", verifying, "auditor", redo_with_other_evidence, method="site", effective=True, verification="已查"
        ),
        row(
            "close",
            observation,
            "auditor",
            lambda: findings.answer(stored(observation), cast.member, correction="不采纳"),
            verification="已查",
        ),
    ]
