from tests.jobs.mail_server import mail_server  # noqa: F401
