from django.urls import reverse

from audits.evidence import attaching
from tests.campaigns.builders import department_audit
from tests.submissions import Submission
from tests.support import picture


def submissions(cast):
    item, other = department_audit(cast).items.filter(department=cast.workshop)[:2]
    photo = attaching.attach(item, cast.auditor, picture())

    def describe():
        attaching.describe(photo, item, cast.second_auditor, caption="同事写的说明")

    return [
        Submission("evidence:detail", [photo.pk], "auditor", describe, typed={"caption": "围堰"}),
        Submission("evidence:remove", [photo.pk], "auditor", describe, page=photo.get_absolute_url()),
        Submission(
            "evidence:upload",
            ["campaigns.item", other.pk],
            "auditor",
            "It adds a file, and overwrites nothing.",
            typed={"file": picture, "token": "one"},
            by_script=True,
        ),
        Submission(
            "evidence:reuse",
            ["campaigns.item", other.pk, photo.pk],
            "auditor",
            lambda: attaching.remove(photo, item, cast.second_auditor),
            page=reverse("campaigns:item", args=[other.pk]),
        ),
    ]
