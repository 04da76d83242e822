from django.core.files.base import ContentFile

from audits.actions import workflow
from audits.api.tokens import issue_token
from audits.campaigns import findings, lifecycle, recording
from audits.common import history
from audits.registers.models import Aspect, Objective, Obligation
from audits.standards.tasks import start_import
from tests.campaigns.builders import DUE, REQUIREMENT, answer, department_audit, do_actions, raised_finding
from tests.standards.builders import sample_pdf
from tests.submissions import Submission
from tests.support import PASSWORD, picture, run_jobs

ADDS = "It only adds a record."


def add(route, args=(), **typed):
    return Submission(f"api:{route}", list(args), "manager", ADDS, typed, json=True)


def change(name, record, by="manager", **typed):
    """With the version that the program read. Any later change by a colleague makes that stale."""
    record.refresh_from_db()
    typed["version"] = record.version
    return Submission(f"api:{name}", [record.pk], by, lambda: history.claim(record, None), typed, json=True)


def upload(name, args, file):
    return Submission(f"api:{name}", args, "manager", ADDS, {"file": file})


def submissions(cast):
    return [*of_standards(cast), *of_audits(cast), *of_findings(cast), *of_registers(cast), *of_tokens(cast)]


def of_standards(cast):
    job = start_import(ContentFile(sample_pdf()), "sample.pdf", cast.manager).job_id
    run_jobs()
    return [upload("start", [], lambda: ContentFile(sample_pdf() + b"% another", "other.pdf")), add("accept", [job])]


def of_audits(cast):
    audit, closed = department_audit(cast), department_audit(cast, objectives="符合性", scope="全厂")
    for each in (audit, closed):
        recording.record(each.items.first(), cast.auditor, verdict="conforming", notes="抽查三份")
    lifecycle.close(closed, cast.manager, conclusion="有效")
    unraised = recording.record(department_audit(cast).items.first(), cast.auditor, verdict="nonconforming", notes="无")
    row = audit.items.last()
    return [
        add("audits", title="内审", standards=[audit.standards.get().pk]),
        change("plan_audit", audit, scope="仓库"),
        change("close_audit", audit, conclusion="有效"),
        change("approve_audit", closed),
        change("reopen_audit", closed, reason="补审"),
        add("rows", [audit.pk], question="标签齐全吗？"),
        change("row", row, notes="齐全"),
        change("raise_from_row", unraised, requirement=REQUIREMENT),
        upload("rows_evidence", [row.pk], picture),
    ]


def of_findings(cast):
    raised, disputed = raised_finding(cast), findings.dispute(raised_finding(cast), cast.member, reason="有标签")
    acting, verifying = answer(raised_finding(cast), cast), do_actions(answer(raised_finding(cast), cast), cast)
    observation = findings.confirm(raised_finding(cast, verdict="observation"), cast.member)
    findings.answer(observation, cast.member, correction="已采纳")
    gap = department_audit(cast, kind="gap").items.first()
    for description in ("修订程序", "培训"):
        recording.assign_action(gap, cast.auditor, description=description, owner=cast.member, due=DUE)
    action, done = gap.actions.all()
    workflow.report_done(done, cast.member, result="已培训")
    return [
        add("findings", source="complaint", fact="异味", requirement=REQUIREMENT),
        change("confirm_finding", raised, "member"),
        change("dispute_finding", raised, "member", reason="有标签"),
        change("uphold_finding", disputed, reason="有照片"),
        change("withdraw_finding", raised, reason="误判"),
        change("extend_finding", raised, reason="停产", due=DUE),
        change("answer_finding", acting, "member", cause="未培训"),
        change("act_finding", acting, "member", description="培训", owner=cast.member.pk, due=acting.due),
        change("verify_finding", verifying, method="site", effective=True, verification="已查"),
        change("close_finding", observation, verification="已查"),
        change("report_done", action, "member", result="已修订"),
        change("verify_action", done, effective=True, verification="已查"),
        upload("findings_evidence", [raised.pk], picture),
        upload("actions_evidence", [action.pk], picture),
    ]


def of_registers(cast):
    aspect, obligation = Aspect.objects.create(name="废气"), Obligation.objects.create(name="排污许可证")
    objective = Objective.objects.create(name="节电", starts_on="2026-01-01")
    return [
        *(add(register, name="新条目") for register in ("aspects", "obligations", "objectives")),
        change("aspect", aspect, controls="活性炭"),
        change("obligation", obligation, issuer="生态环境局"),
        change("objective", objective, unit="kWh"),
        change("values", objective, values={"2026-02-03": 118}),
    ]


def of_tokens(cast):
    issue_token(cast.member, "ledger")
    token = cast.member.tokens.get().pk
    return [
        Submission("api:tokens", [], "member", ADDS, {"name": "another", "password": PASSWORD}),
        Submission("api:revoke_token", [token], "member", "A token never changes.", page="/account/tokens/"),
    ]
