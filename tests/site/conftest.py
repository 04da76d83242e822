from tests.site.services import bucket, s3  # noqa: F401
