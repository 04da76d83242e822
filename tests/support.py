"""Small helpers that tests of any room use."""

import io
import os
import subprocess
import sys
from pathlib import Path

import openpyxl
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

PASSWORD = "sound-meter-42"
ROOT = Path(__file__).resolve().parent.parent


def run_jobs():
    """Do the queued work here, as the worker's child processes would."""
    from audits.jobs import queue  # not at the top: the benchmarks use this module without Django

    while job := queue.claim(set()):
        queue.run(job)


def sheet_rows(content):
    return [list(row) for row in openpyxl.load_workbook(io.BytesIO(content)).active.iter_rows(values_only=True)]


def form_values(response, **changes):
    """What the page's form would post as it stands, with some fields changed."""
    values = {field.html_name: field.value() for field in response.context["form"]} | changes
    return {name: value for name, value in values.items() if value is not None and value is not False}


def command_environment(data_dir, **more):
    """A site of its own on SQLite, whichever database the suite is using."""
    of_the_tests = ("DJANGO_SETTINGS_MODULE", "DJANGO_ALLOW_ASYNC_UNSAFE", "DATABASE_URL")
    inherited = {name: value for name, value in os.environ.items() if name not in of_the_tests}
    return inherited | {"EMS_DATA_DIR": str(data_dir), "LANG": "C.UTF-8", "PYTHONPATH": str(ROOT)} | more


def ems(data_dir, *arguments, **environment):
    """Run the real command in a process of its own."""
    command = [sys.executable, "-m", "ems", *map(str, arguments)]
    return subprocess.run(
        command, env=command_environment(data_dir, **environment), capture_output=True, encoding="utf-8"
    )


def picture(name="photo.png", colour="green", size=(40, 30), **options):
    data = io.BytesIO()
    Image.new("RGB", size, colour).save(data, Image.registered_extensions()[Path(name).suffix], **options)
    return SimpleUploadedFile(name, data.getvalue())
