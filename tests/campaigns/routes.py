from audits.campaigns import findings, programme, recording
from audits.campaigns.models import Programme
from tests.campaigns.builders import department_audit, raised_finding, schedule
from tests.routes import AUDITORS, CONCERNED, MANAGERS, READERS, SIGNED_IN, Route, form

ANSWERERS = MANAGERS | {"member"}


def routes(cast):
    audit = department_audit(cast)
    audit.items.filter(department=cast.store).delete()
    session = schedule(audit, cast.manager, department=cast.workshop).pk
    finding = [raised_finding(cast, audit).pk]
    observation = raised_finding(cast, audit, "observation")
    findings.confirm(observation, cast.member)
    unraised = recording.record(audit.items.filter(verdict="").first(), cast.auditor, verdict="nonconforming")
    gap = department_audit(cast, kind="gap").items.first().pk
    whole = department_audit(cast).pk
    planned = programme.save_programme(Programme(year=2026), cast.manager, months=[])
    one, row = [audit.pk], [audit.items.last().pk]

    def each(names, args, **who):
        return [Route(f"campaigns:{name}", args, **who) for name in names.split()]

    return [
        *each("index findings", [], get=SIGNED_IN),
        *each("new new_finding", [], get=AUDITORS, post=AUDITORS),
        Route("campaigns:matrix", get=READERS, post=MANAGERS),
        Route("campaigns:this_programme", get=READERS),
        Route("campaigns:programme", [2026], get=READERS),
        form("campaigns:edit_programme", [2026], MANAGERS),
        Route("campaigns:approve_programme", [2026, planned.version], post=MANAGERS),
        Route("campaigns:remove_department", [*one, cast.office.pk], post=MANAGERS),
        *each("detail checklist live audit_findings", one, get=CONCERNED),
        *each("edit build new_session close write_report reopen", one, get=MANAGERS, post=MANAGERS),
        *each("delete approve raise_observations", one, post=MANAGERS),
        form("campaigns:edit_session", [*one, session], MANAGERS),
        Route("campaigns:delete_session", [session], post=MANAGERS),
        form("campaigns:excuse", [*one, cast.office.pk], AUDITORS),
        form("campaigns:add_question", one, AUDITORS),
        Route("campaigns:item", row, get=CONCERNED),
        form("campaigns:edit_question", row, AUDITORS),
        *each("save delete_question", row, post=AUDITORS),
        form("campaigns:raise_finding", [unraised.pk], AUDITORS),
        form("campaigns:assign_action", [gap], AUDITORS),
        Route("campaigns:finding", finding, get=CONCERNED),
        *each(
            "edit_finding extend_finding uphold_finding withdraw_finding verify_finding",
            finding,
            get=AUDITORS,
            post=AUDITORS,
        ),
        *each("dispute_finding answer_finding act_finding", finding, get=ANSWERERS, post=ANSWERERS),
        Route("campaigns:confirm_finding", finding, post=ANSWERERS),
        Route("campaigns:export_checklist", [whole], get=SIGNED_IN),
        form("campaigns:import_checklist", one, AUDITORS),
        Route("campaigns:paperwork", one, get=CONCERNED),
        Route("campaigns:paperwork_archive", one, get=CONCERNED),
        Route("campaigns:distribution", one, get=READERS),
        form("campaigns:close_finding", [observation.pk], AUDITORS),
    ]
