from functools import partial

from django.urls import reverse

from audits.reviews import workflow
from tests.reviews.builders import answered, approved, planned
from tests.submissions import Submission


def submissions(cast):
    issued = approved(planned(cast, 2023), cast)
    complete, empty = answered(planned(cast, 2024), cast), planned(cast)
    part = complete.inputs.get(topic="risks")
    move = partial(workflow.edit_plan, empty, cast.admin, place="三楼")
    rewrite = partial(workflow.write_input, part, cast.admin, text="同事改的")

    def reopen_and_approve_again():
        workflow.reopen(issued, cast.admin, reason="补录")
        workflow.approve(issued, cast.admin)

    return [
        Submission("reviews:new", [], "manager", "Its page shows no record."),
        Submission("reviews:edit", [empty.pk], "manager", move, {"title": "改了"}),
        Submission("reviews:delete", [empty.pk], "manager", move, page=reverse("reviews:edit", args=[empty.pk])),
        Submission(
            "reviews:assign",
            [empty.pk],
            "manager",
            partial(workflow.assign_inputs, empty, cast.admin, owners={"context": cast.outsider}),
            {"risks": cast.member.pk},
        ),
        Submission("reviews:input", [part.pk], "manager", rewrite, {"text": "我写的"}),
        Submission(
            "reviews:meeting",
            [empty.pk],
            "manager",
            partial(workflow.record_meeting, empty, cast.admin, conclusion="有效"),
            {"minutes": "纪要"},
        ),
        Submission(
            "reviews:decide",
            [complete.pk],
            "manager",
            partial(workflow.approve, complete, cast.admin),
            {"description": "加装压差表", "owner": cast.member.pk, "due": "2099-01-01"},
        ),
        Submission("reviews:approve", [complete.pk], "manager", rewrite, page=complete.get_absolute_url()),
        Submission("reviews:reopen", [issued.pk], "manager", reopen_and_approve_again, {"reason": "有误"}),
    ]
