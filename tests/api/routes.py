from django.core.files.base import ContentFile

from audits.api.tokens import issue_token
from audits.campaigns import findings
from audits.registers.models import Aspect, Objective, Obligation
from audits.standards.tasks import start_import
from tests.campaigns.builders import answer, department_audit, raised_finding
from tests.routes import ANYONE, AUDITORS, CONCERNED, MANAGERS, SIGNED_IN, Route, form
from tests.standards.builders import sample_pdf
from tests.support import picture, run_jobs

ANSWERERS = MANAGERS | {"member"}


def call(name, args=(), get=None, post=None, **data):
    return Route(f"api:{name}", list(args), get, post, data, json=True)


def routes(cast):
    audit = department_audit(cast)
    audit.items.filter(department=cast.store).delete()
    finding, observation = answer(raised_finding(cast, audit), cast), raised_finding(cast, audit, "observation")
    findings.confirm(observation, cast.member)
    job = [start_import(ContentFile(sample_pdf()), "sample.pdf", cast.manager).job_id]
    run_jobs()
    one, row, found, action = [audit.pk], [audit.items.last().pk], [finding.pk], [finding.actions.get().pk]
    clause, verdict = finding.clauses.get(), {"effective": True, "verification": "x"}
    entries = {
        model.__name__.lower(): model.objects.create(name="x", department=cast.workshop)
        for model in (Aspect, Obligation, Objective)
    }
    issue_token(cast.member, "ledger")
    return [
        form("api:tokens", [], SIGNED_IN),
        Route("api:revoke_token", [cast.member.tokens.get().pk], post=frozenset({"member"})),
        *(call(name, get=ANYONE) for name in ("openapi-json", "openapi-view")),
        call("api-root", get=frozenset()),
        *(call(name, get=SIGNED_IN) for name in ("me", "users", "departments", "standards", "search", "actions")),
        call("clauses", [clause.standard_id], get=SIGNED_IN),
        call("clause", [clause.pk], get=SIGNED_IN),
        Route("api:start", post=MANAGERS, data={"file": picture}),
        call("progress", job, get=MANAGERS),
        call("accept", job, post=MANAGERS),
        call("audits", get=SIGNED_IN, post=AUDITORS, title="x"),
        call("audit", one, get=CONCERNED),
        call("plan_audit", one, post=MANAGERS, version=1),
        *(call(name, one, post=MANAGERS) for name in ("close_audit", "approve_audit")),
        call("reopen_audit", one, post=MANAGERS, reason="x"),
        call("rows", one, get=CONCERNED, post=AUDITORS, question="x"),
        call("row", row, get=CONCERNED, post=AUDITORS, version=1),
        call("raise_from_row", row, post=AUDITORS),
        call("findings", get=SIGNED_IN, post=AUDITORS, source="other", fact="x"),
        call("finding", found, get=CONCERNED),
        call("confirm_finding", found, post=ANSWERERS),
        call("dispute_finding", found, post=ANSWERERS, reason="x"),
        *(call(name, found, post=AUDITORS, reason="x") for name in ("uphold_finding", "withdraw_finding")),
        call("extend_finding", found, post=AUDITORS, reason="x", due="2099-01-01"),
        call("answer_finding", found, post=ANSWERERS, version=1),
        call("act_finding", found, post=ANSWERERS, description="x", owner=cast.member.pk, due="2099-01-01"),
        call("verify_finding", found, post=AUDITORS, method="site", **verdict),
        call("close_finding", [observation.pk], post=AUDITORS, verification="x"),
        call("action", action, get=CONCERNED),
        call("report_done", action, post=ANSWERERS, result="x"),
        call("verify_action", action, post=frozenset(), **verdict),  # its finding verifies it
        *(call(f"{name}s", get=SIGNED_IN, post=AUDITORS) for name in entries),
        *(call(name, [entry.pk], get=CONCERNED, post=AUDITORS) for name, entry in entries.items()),
        call("values", [entries["objective"].pk], get=CONCERNED, post=AUDITORS | {"member"}, version=1, values={}),
        call("evidence_file", [finding.evidence.get().pk], get=CONCERNED),
        Route("api:rows_evidence", row, post=AUDITORS, data={"file": picture}),
        Route("api:findings_evidence", found, post=AUDITORS, data={"file": picture}),
        Route("api:actions_evidence", action, post=ANSWERERS, data={"file": picture}),
    ]
