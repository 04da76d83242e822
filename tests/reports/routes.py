from django.core.files.base import ContentFile

from audits.campaigns.printed_forms.planning import PLAN
from audits.reports import customising
from audits.reports.word.starter import starting_template
from tests.campaigns.builders import department_audit, raised_finding
from tests.routes import AUDITORS, CONCERNED, MANAGERS, READERS, Route, form
from tests.support import picture


def routes(cast):
    audit = department_audit(cast)
    finding = ["nonconformity", raised_finding(cast, audit).pk]
    report = ["audit-report", audit.pk]
    customising.set_template(PLAN, cast.manager, language="en", file=ContentFile(starting_template(PLAN), "own.docx"))
    return [
        *(Route(name, finding, get=CONCERNED) for name in ("reports:read", "reports:word")),
        *(Route(name, report, get=READERS) for name in ("reports:read", "reports:word")),
        Route("reports:file_scan", finding, post=AUDITORS, data={"files": picture}),
        Route("reports:index", get=MANAGERS),
        form("reports:edit", [PLAN.key], MANAGERS),
        form("reports:template", [PLAN.key], MANAGERS),
        Route("reports:starting_template", [PLAN.key], get=MANAGERS),
        Route("reports:own_template", [PLAN.key, "en"], get=MANAGERS),
        Route("reports:revert", [PLAN.key, "zh-hans"], post=MANAGERS),
    ]
