"""Real servers that the site works with, each on loopback. A test skips if its program is absent."""

import ipaddress
import json
import secrets
import shutil
import subprocess
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import psutil
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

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


def self_signed(folder):
    """Self-signed, with the key in the older form that most authorities hand out."""
    key, now = rsa.generate_private_key(65537, 2048), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=ems")
    names = x509.SubjectAlternativeName([x509.DNSName("ems.test"), x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    signed = builder.add_extension(names, critical=False).sign(key, hashes.SHA256())
    (folder / "site.crt").write_bytes(signed.public_bytes(Encoding.PEM))
    (folder / "site.key").write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.TraditionalOpenSSL, NoEncryption()))
    return str(folder / "site.crt"), str(folder / "site.key")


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
