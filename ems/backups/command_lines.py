"""The command that restores this very site, ready to be pasted into a terminal."""

import shlex
import sys
from pathlib import PurePath, PureWindowsPath

from django.conf import settings


def restore_commands(file: PurePath) -> dict[str, str]:
    """By the name of the shell."""
    if sys.platform == "win32":
        return for_windows(PureWindowsPath(sys.executable), settings.DATA_DIR, file)
    command = shlex.join([sys.executable, "-m", "ems", "restore", str(file)])
    return {"sh": f"EMS_DATA_DIR={shlex.quote(str(settings.DATA_DIR))} {command}"}


def for_windows(python: PureWindowsPath, data_folder: PurePath, file: PurePath) -> dict[str, str]:
    python = python.with_name("python.exe")  # pythonw.exe would print nothing
    return {
        "PowerShell": f"$env:EMS_DATA_DIR={_quoted(data_folder)}; & {_quoted(python)} -m ems restore {_quoted(file)}",
        "cmd": f'set "EMS_DATA_DIR={data_folder}" && "{python}" -m ems restore "{file}"',
    }


def _quoted(path: PurePath) -> str:
    """For PowerShell, which takes curly quotes for quotes too."""
    return "'" + "".join(character * 2 if character in "'‘’" else character for character in str(path)) + "'"
