from audits.example import company
from tests.submissions import Submission


def submissions(cast):
    return [
        Submission("example:add", [], "admin", "its job refuses to build a second example", page="/"),
        Submission(
            "example:remove", [], "admin", "it keeps what is cited at that moment", page="/", before=company.build
        ),
    ]
