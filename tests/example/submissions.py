from tests.submissions import NoRecordChanges, Submission


def submissions(cast):
    return [
        Submission("example:add", [], "admin", "its job refuses to build a second example", page="/"),
        NoRecordChanges("example:remove", "it takes seconds to set up: test_example.py removes it twice"),
    ]
