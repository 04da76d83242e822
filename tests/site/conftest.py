from tests.jobs.mail_server import mail_server  # noqa: F401
from tests.site.services import bucket, s3  # noqa: F401
