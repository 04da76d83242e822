from ems.server_page.editable import EDITABLE
from tests.submissions import NoRecordChanges, Submission


def submissions(cast):
    def another_administrator_saves():
        EDITABLE["address"].save(cast.admin, version=None, url="")

    return [
        Submission("server_page:change", ["address"], "admin", another_administrator_saves, {"url": ""}),
        NoRecordChanges("server_page:test", "It only tries the saved setting."),
    ]
