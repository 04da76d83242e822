"""Stored files in an S3-compatible bucket."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.exceptions import ImproperlyConfigured
from storages.backends.s3 import S3Storage

from audits.common.storage import Vault


class BucketStorage(Vault, S3Storage):
    def __init__(self, addressing_style: str, **options: Any) -> None:
        config = Config(
            s3={"addressing_style": addressing_style},
            connect_timeout=5,
            retries={"mode": "standard"},
            # Many compatible services reject the checksums that boto3 adds unasked. A file's name is its checksum.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        super().__init__(client_config=config, max_memory_size=2 * 2**20, **options)

    def check(self) -> None:
        try:
            self.connection.meta.client.list_objects_v2(Bucket=self.bucket_name, Prefix=self.location, MaxKeys=1)
        except (BotoCoreError, ClientError, ValueError) as error:
            raise ImproperlyConfigured(f"cannot use the bucket {self.bucket_name}: {error}") from error

    def move(self, name: str, new_name: str) -> None:
        source = {"Bucket": self.bucket_name, "Key": self._normalize_name(name)}
        try:
            self.bucket.Object(self._normalize_name(new_name)).copy_from(CopySource=source)
        except ClientError:
            if not self.exists(name):
                raise FileNotFoundError(name) from None
            raise
        self.delete(name)

    def inventory(self) -> Iterator[tuple[str, datetime]]:
        prefix = self._normalize_name("")
        for stored in self.bucket.objects.filter(Prefix=prefix):
            yield stored.key.removeprefix(prefix), stored.last_modified
