"""Old .doc files, through LibreOffice where the server has it."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from audits.common import processes

SECONDS_TO_START = 60
SECONDS_A_FILE = 10
MEGABYTES = 2000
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
        seconds = SECONDS_TO_START + SECONDS_A_FILE * len(waiting)
        processes.run([*command, *waiting], seconds=seconds, megabytes=MEGABYTES, folder=folder)
        unconverted = [copy for copy in waiting if not copy.with_suffix(".docx").exists()]
        waiting = unconverted[1:]  # the first of them is the file that stopped it
    return {path: made for path, copy in copies.items() if (made := copy.with_suffix(".docx")).exists()}
