"""Old .doc files, through LibreOffice where the server has it."""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

import psutil

from audits.jobs import processes

SECONDS = 60, 10  # to start, and for each file
# Macros and links to other files are switched off.
SETTINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="DisableMacrosExecution"><value>true</value></prop>
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
</item></oor:items>"""


def libreoffice() -> str | None:
    return shutil.which("soffice") or shutil.which("libreoffice")


def convert(paths: Sequence[Path], folder: Path) -> dict[Path, Path]:
    """The .docx copies that could be made in `folder`. Starting takes longest, so one run does them all."""
    if not paths or not (program := libreoffice()):
        return {}
    profile = folder / "profile"
    (profile / "user").mkdir(parents=True)
    (profile / "user" / "registrymodifications.xcu").write_text(SETTINGS)
    copies = {path: Path(shutil.copyfile(path, folder / f"{place}.doc")) for place, path in enumerate(paths)}
    command = [program, f"-env:UserInstallation={profile.as_uri()}", "--headless", "--convert-to", "docx"]
    waiting = list(copies.values())
    while waiting:
        process = psutil.Popen([*command, *waiting], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            process.wait(SECONDS[0] + SECONDS[1] * len(waiting))
        except psutil.TimeoutExpired:
            processes.kill(process)
        # If one file stopped it, go on with those after that one.
        waiting = [copy for copy in waiting if not copy.with_suffix(".docx").exists()][1:]
    return {path: made for path, copy in copies.items() if (made := copy.with_suffix(".docx")).exists()}
