from tests.submissions import NoRecordChanges, Submission


def submissions(cast):
    return [
        Submission("backups:create", [], "admin", "It backs up whatever there is.", page="/settings/backups/"),
        NoRecordChanges("backups:delete", "It deletes a file that never changes."),
        NoRecordChanges("backups:restore", "It leaves a request for the server, and refuses a second one."),
        NoRecordChanges("backups:recover", "It leaves a request for the server, and refuses a second one."),
        NoRecordChanges("backups:accept_records", "It marks the data folder and the file store."),
        NoRecordChanges("backups:forget_other_sites", "It removes marks from the file store."),
    ]
