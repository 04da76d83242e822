import hashlib
import re

from django.core.files.base import ContentFile

from audits.campaigns.printed_forms.planning import PLAN
from audits.reports import customising
from audits.reports.models import Issue
from audits.reports.word.starter import starting_template
from tests.campaigns.builders import approved, department_audit, raised_finding
from tests.routes import AUDITORS, CONCERNED, MANAGERS, MEMBERS, OUTSIDER, READERS, Route, form
from tests.support import picture


def issued_photo(cast):
    audit = department_audit(cast)
    raised_finding(cast, audit)
    issue = Issue.objects.filter(record_id=approved(audit, cast).pk).first()
    with issue.page.open() as page:
        encoded = re.search(rb'base64,([^"]*)', page.read())[1]
    return [issue.pk, hashlib.sha256(encoded).hexdigest()]


def routes(cast):
    audit = department_audit(cast)
    finding = ["nonconformity", raised_finding(cast, audit).pk]
    report = ["audit-report", audit.pk]
    customising.set_template(PLAN, cast.manager, language="en", file=ContentFile(starting_template(PLAN), "own.docx"))
    return [
        *(Route(name, finding, get=CONCERNED, hidden=OUTSIDER) for name in ("reports:read", "reports:word")),
        *(Route(name, report, get=READERS, hidden=MEMBERS) for name in ("reports:read", "reports:word")),
        Route("reports:file_scan", finding, post=AUDITORS, hidden=OUTSIDER, data={"files": picture}),
        Route("reports:issued_photo", issued_photo(cast), get=READERS, hidden=MEMBERS),
        Route("reports:index", get=MANAGERS),
        form("reports:edit", [PLAN.key], MANAGERS),
        form("reports:template", [PLAN.key], MANAGERS),
        Route("reports:starting_template", [PLAN.key], get=MANAGERS),
        Route("reports:own_template", [PLAN.key, "en"], get=MANAGERS),
        Route("reports:revert", [PLAN.key, "zh-hans"], post=MANAGERS),
    ]
