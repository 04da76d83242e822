from django.core.files.base import ContentFile

from audits.binder import customising
from audits.binder.word.starter import starting_template
from audits.paperwork.planning import PLAN
from tests.campaigns.builders import department_audit, raised_finding
from tests.routes import AUDITORS, CONCERNED, MANAGERS, READERS, Route, form
from tests.support import picture


def routes(cast):
    audit = department_audit(cast)
    finding = ["nonconformity", raised_finding(cast, audit).pk]
    report = ["audit-report", audit.pk]
    customising.set_template(PLAN, cast.manager, language="en", file=ContentFile(starting_template(PLAN), "own.docx"))
    return [
        *(Route(name, finding, get=CONCERNED) for name in ("binder:read", "binder:word")),
        *(Route(name, report, get=READERS) for name in ("binder:read", "binder:word")),
        Route("binder:file_scan", finding, post=AUDITORS, data={"files": picture}),
        Route("binder:index", get=MANAGERS),
        form("binder:edit", [PLAN.key], MANAGERS),
        form("binder:template", [PLAN.key], MANAGERS),
        Route("binder:starting_template", [PLAN.key], get=MANAGERS),
        Route("binder:own_template", [PLAN.key, "en"], get=MANAGERS),
        Route("binder:revert", [PLAN.key, "zh-hans"], post=MANAGERS),
    ]
