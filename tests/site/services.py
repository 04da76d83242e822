"""Real servers that the site works with, each on loopback. A test skips if its program is absent."""

import json
import secrets
import shutil
import subprocess
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import psutil
import pytest

from audits.common import processes
from tests.server import free_port, wait_for


@contextmanager
def running(program, *arguments, log):
    if not shutil.which(program):
        pytest.skip(f"needs {program}")
    with log.open("wb") as output:
        process = psutil.Popen([program, *map(str, arguments)], stdout=output, stderr=subprocess.STDOUT)
    try:
        yield process
    finally:
        processes.kill(process)
        process.wait()


@pytest.fixture(scope="session")
def s3(tmp_path_factory):
    """SeaweedFS, with one bucket."""
    boto3, errors = pytest.importorskip("boto3"), pytest.importorskip("botocore.exceptions")
    folder, key = tmp_path_factory.mktemp("s3"), secrets.token_hex()
    user = {"name": "ems", "credentials": [{"accessKey": "ems", "secretKey": key}], "actions": ["Admin"]}
    (folder / "users.json").write_text(json.dumps({"identities": [user]}))
    ports = {
        f"{part}.port{kind}": free_port() for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")
    }
    options = ports | {"dir": folder, "ip": "127.0.0.1", "ip.bind": "127.0.0.1", "s3.config": folder / "users.json"}
    options |= {"s3": "true", "s3.port.iceberg": 0, "master.telemetry": "false", "master.volumeSizeLimitMB": 64}
    options |= {"volume.max": 30, "volume.minFreeSpace": "100MiB"}
    endpoint = f"http://127.0.0.1:{ports['s3.port']}"
    with running("weed", "server", *(f"-{name}={value}" for name, value in options.items()), log=folder / "log"):
        client = boto3.client(
            "s3", "us-east-1", endpoint_url=endpoint, aws_access_key_id="ems", aws_secret_access_key=key
        )

        def takes_files():
            with suppress(errors.BotoCoreError, errors.ClientError):
                if not client.list_buckets()["Buckets"]:
                    client.create_bucket(Bucket="ems")
                return client.put_object(Bucket="ems", Key="beside-the-site", Body=b"x")

        wait_for(takes_files, 300)
        yield endpoint, key


@pytest.fixture
def bucket(s3):
    """A part of the bucket for one site: as its environment, and as an entry of STORAGES."""
    endpoint, key = s3
    prefix = secrets.token_hex(4)
    given = {"BUCKET": "ems", "ENDPOINT": endpoint, "ACCESS_KEY": "ems", "SECRET_KEY": key, "PREFIX": prefix}
    options = {"bucket_name": "ems", "endpoint_url": endpoint, "access_key": "ems", "secret_key": key}
    options |= {"location": prefix, "region_name": "us-east-1", "addressing_style": "path"}
    return SimpleNamespace(
        environment={f"EMS_S3_{name}": value for name, value in given.items()},
        storage={"BACKEND": "ems.s3.BucketStorage", "OPTIONS": options},
    )
