"""The README's command, `uv run`, in a copy of the project."""

import os
import re
import shutil
import subprocess
import tomllib

import pytest

from tests.support import ROOT

UV = shutil.which("uv") or shutil.which("uv", path=ROOT / ".tools/bin")
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
PIN = re.compile(r"^([\w-]+==\S+)", re.MULTILINE)

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not UV and not os.environ.get("CI"), reason="needs uv")]


def uv(*arguments, folder=ROOT):
    done = subprocess.run([UV, *arguments, "--no-python-downloads"], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_uv_run_takes_the_versions_in_constraints_txt_even_if_there_are_newer(tmp_path):
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    shutil.copytree(ROOT / "scripts/pins", tmp_path / "scripts/pins")
    constraints = re.sub(r"(?m)^six==.*", "six==1.16.0", (ROOT / "constraints.txt").read_text("utf-8"))
    (tmp_path / "constraints.txt").write_text(constraints, "utf-8")
    # `export` lists what `run` would install, without the time that installing takes.
    installed = set(PIN.findall(uv("export", "--no-dev", "--no-hashes", folder=tmp_path)))
    assert "six==1.16.0" in installed
    assert installed <= set(PIN.findall(constraints))


@pytest.mark.parametrize("platform", ["x86_64-pc-windows-msvc", "x86_64-manylinux_2_28"])
def test_nothing_has_to_be_compiled_on_any_python_that_uv_may_select(platform):
    lowest, below = map(int, re.fullmatch(r">=3\.(\d+),<3\.(\d+)", PROJECT["requires-python"]).groups())
    only_wheels = ["--only-binary", ":all:", "--no-binary", "jieba"]  # jieba is plain Python, and has no wheel
    for minor in range(lowest, below):
        target = ["--python-platform", platform, "--python-version", f"3.{minor}"]
        packages = uv("pip", "compile", "pyproject.toml", "--constraint", "constraints.txt", *target, *only_wheels)
        assert ("msvc-runtime==" in packages) == ("windows" in platform)
