"""A Chinese Windows 10 without Microsoft's C++ runtime, as far as Debian 12's Wine 8 can play one."""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.server import wait_for

# "n" makes Wine use only the program's own copy of a DLL, not its built-in one. NumPy needs more of ucrtbase than
# Wine has. The rest keeps Wine from offering to download .NET and Gecko, and from opening a debugger.
DLL_OVERRIDES = (
    "msvcp140,msvcp140_1,msvcp140_2,msvcp140_atomic_wait,vcruntime140,vcruntime140_1,concrt140,vcomp140=n;"
    "ucrtbase=n,b;mscoree,mshtml=;winedbg.exe,winemenubuilder.exe=d"
)
# Libraries written in Rust take random numbers from a DLL that every Windows 10 has, and Wine 8 lacks.
RANDOM_NUMBERS = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
USER = "王 芳"


class Wine:
    def __init__(self, folder, display):
        self.folder, self.drive = folder, folder / "prefix/drive_c"
        self.environment = {
            "PATH": f"{folder}:{os.environ['PATH']}",
            "HOME": str(folder),
            "USER": USER,
            "TMPDIR": str(folder),
            "DISPLAY": display,
            "LOCPATH": str(folder),
            "LC_ALL": "zh_CN.UTF-8",  # Wine takes code page 936 from it
            "WINEPREFIX": str(folder / "prefix"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": DLL_OVERRIDES,
        }

    def install(self):
        subprocess.run(["localedef", "-i", "zh_CN", "-f", "UTF-8", self.folder / "zh_CN.UTF-8"], check=True)
        browser = self.folder / "xdg-open"  # Wine's default browser passes addresses to this program
        browser.write_text(f'#!/bin/sh\necho "$1" >> "{self.folder}/browsed"\n')
        browser.chmod(0o755)
        (self.folder / "browsed").touch()
        self.drive.parent.mkdir()
        self.launch("wineserver", "--persistent")
        self.launch("wine", "wineboot", "--init")
        self.launch("wine", "winecfg", "-v", "win10")
        exports, empty = self.folder / "random.def", self.folder / "empty.o"
        exports.write_text(RANDOM_NUMBERS)
        subprocess.run(["x86_64-w64-mingw32-as", "-o", empty], input=b"", check=True)
        dll = self.drive / "windows/system32/bcryptprimitives.dll"
        subprocess.run(["x86_64-w64-mingw32-ld", "--shared", "-e", "0", "-o", dll, empty, exports], check=True)

    def run(self, *command, check=True, typed=b""):
        """What the program prints."""
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        done = subprocess.run(
            ["wine", *command], env=self.environment, cwd=self.folder, input=typed, timeout=300, **output
        )
        text = done.stdout.decode("utf-8", "replace")
        assert done.returncode == 0 or not check, text
        return text

    def launch(self, *command):
        """For a command that leaves programs running, which would hold a pipe open."""
        nowhere = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        subprocess.run(command, env=self.environment, cwd=self.folder, check=True, timeout=300, **nowhere)

    def double_click(self, program):
        self.launch("wine", "start", "/unix", program)

    def browsed(self):
        return (self.folder / "browsed").read_text().split()

    def next_browsed(self, action):
        """The address at which the action opens the browser."""
        count = len(self.browsed())
        action()
        return wait_for(lambda: self.browsed()[count:], seconds=300)[0]


@contextmanager
def new_windows(folder: Path):
    screen = subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-nolisten", "unix"], stdout=subprocess.PIPE, text=True
    )
    wine = Wine(folder, display=f":{screen.stdout.readline().strip()}")
    try:
        wine.install()
        yield wine
    finally:
        subprocess.run(["wineserver", "--kill"], env=wine.environment)  # only this prefix's programs
        screen.terminate()
        screen.wait()
