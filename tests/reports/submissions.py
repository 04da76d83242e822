from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from audits.campaigns.printed_forms.planning import ATTENDANCE, PLAN, PROGRAMME
from audits.reports import customising
from audits.reports.word.starter import starting_template
from tests.campaigns.builders import department_audit
from tests.submissions import Submission
from tests.support import picture


def submissions(cast):
    audit = department_audit(cast)

    def template(form):
        return SimpleUploadedFile("own.docx", starting_template(form))

    def colleague_uploads(form):
        return lambda: customising.set_template(form, cast.admin, language="en", file=template(form))

    def colleague_sets_the_code():
        customising.save_setting(PROGRAMME, cast.admin, code="QR-01", revision="B/0")

    colleague_uploads(PLAN)()
    return [
        Submission(
            "reports:file_scan",
            [PLAN.key, audit.pk],
            "auditor",
            "It adds a scan of what was signed on paper, and overwrites nothing.",
            typed={"files": picture},
            page=reverse("reports:read", args=[PLAN.key, audit.pk]),
        ),
        Submission("reports:edit", [PROGRAMME.key], "manager", colleague_sets_the_code, typed={"code": "QR-02"}),
        Submission(
            "reports:template",
            [ATTENDANCE.key],
            "manager",
            colleague_uploads(ATTENDANCE),
            typed={"file": lambda: template(ATTENDANCE)},
        ),
        Submission(
            "reports:revert",
            [PLAN.key, "en"],
            "manager",
            colleague_uploads(PLAN),
            page=reverse("reports:template", args=[PLAN.key]),
        ),
    ]
