"""The zip that scripts/windows/build.py makes, under Wine. `.ci/windows` builds it and runs these tests."""

import os
import re
import shutil
import socket
import subprocess
import zipfile
from pathlib import Path

import psutil
import pytest

from tests.packaging.main_jobs import IN_SCAN, IN_TEXT_PDF, Administrator
from tests.packaging.wine import USER, new_windows
from tests.server import wait_for

ZIP = os.environ.get("EMS_WINDOWS_ZIP")
HANDS = Path(__file__).with_name("windows_hands.py")
PART_OF_WINDOWS = """
    advapi32 bcrypt bcryptprimitives cabinet comctl32 comdlg32 crypt32 d3d11 d3dcompiler_47 dbghelp dxgi gdi32 imm32
    iphlpapi kernel32 msi msvcrt netapi32 ntdll ole32 oleaut32 pdh powrprof psapi rpcrt4 setupapi shell32 shlwapi user32
    userenv uxtheme version winmm ws2_32
""".split()  # noqa: SIM905

pytestmark = pytest.mark.skipif(not ZIP, reason="run by .ci/windows")


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    with new_windows(tmp_path_factory.mktemp("wine")) as wine:
        yield wine


@pytest.fixture(scope="module")
def folder(wine):
    zipfile.ZipFile(ZIP).extractall(wine.drive / "体系 资料")
    [unzipped] = (wine.drive / "体系 资料").iterdir()
    return unzipped


@pytest.fixture
def data(wine):
    """The default data folder, under a Chinese user name. It is new for each test."""
    folder = wine.drive / "users" / USER / "AppData/Local/ems"
    yield folder
    for process in programs(wine):
        process.kill()
    wait_for(lambda: not programs(wine))
    if log := next(folder.glob("desktop/server.log"), None):
        print(log.read_text("utf-8", "replace"))  # shown if the test has failed
    shutil.rmtree(folder, ignore_errors=True)


def programs(wine):
    """The running Pythons of this Wine."""
    found = psutil.process_iter(["name", "environ"])
    own = (each for each in found if (each.info["environ"] or {}).get("WINEPREFIX") == wine.environment["WINEPREFIX"])
    return [each for each in own if each.info["name"].startswith("python")]


def start(wine, folder):
    """Double-click. Return the address at which the browser opens."""
    return wine.next_browsed(lambda: wine.double_click(folder / "start-ems.exe"))


def hands(wine, folder, action, title="ems"):
    return wine.run(folder / "runtime/python.exe", HANDS, action, title)


def stop(wine, folder):
    hands(wine, folder, "close")
    assert "要停止 ems 吗" in hands(wine, folder, "confirm")
    wait_for(lambda: not programs(wine))


def test_every_dll_that_is_needed_is_in_the_zip_or_part_of_windows(folder):
    """Wine has DLLs that a clean Windows lacks, so a run under it cannot show this."""
    binaries = [path for path in folder.rglob("*") if path.suffix in (".dll", ".pyd", ".exe")]
    needed = set()
    for path in binaries:
        headers = subprocess.check_output(["x86_64-w64-mingw32-objdump", "--private-headers", path])
        needed |= {name.decode().lower() for name in re.findall(rb"DLL Name: (\S+)", headers)}
    assert "msvcp140.dll" in needed
    available = {path.name.lower() for path in binaries} | {f"{name}.dll" for name in PART_OF_WINDOWS}
    assert {name for name in needed - available if not name.startswith("api-ms-win-")} == set()


def test_paths_leave_room_for_a_long_folder_name():
    """Explorer cannot unzip to a path of over 259 characters."""
    assert max(map(len, zipfile.ZipFile(ZIP).namelist())) < 160


def test_from_the_first_double_click_to_a_restored_backup(wine, folder, data):
    assert (
        wine.run(folder / "runtime/python.exe", "-c", "import locale; print(locale.getencoding())").strip() == "cp936"
    )
    link = start(wine, folder)
    assert link.startswith("http://127.0.0.1:8000/setup/")
    assert start(wine, folder) == link  # a second double-click only opens the browser

    administrator = Administrator(link)
    administrator.import_text_pdf()
    administrator.import_spreadsheet()
    administrator.download_word_report()
    backup = administrator.back_up()
    administrator.import_scan()
    administrator.restore(backup)
    assert administrator.finds(IN_TEXT_PDF)
    assert not administrator.finds(IN_SCAN)
    stop(wine, folder)

    ems = folder / "runtime/ems.exe"
    wine.run(ems, "backup", r"C:\体系 资料\备份 1.zip")
    shutil.rmtree(data)
    wine.run(ems, "restore", r"C:\体系 资料\备份 1.zip")
    wine.run(ems, "verify")
    assert "reset_password" in wine.run("cmd", "/c", folder / "command-prompt.cmd", typed=b"ems help\r\nexit\r\n")
    assert start(wine, folder) == "http://127.0.0.1:8000/"
    administrator.sign_in()
    assert administrator.finds(IN_TEXT_PDF)


def test_a_taken_port_is_passed_over_and_the_server_ends_with_a_killed_window(wine, folder, data):
    with socket.create_server(("127.0.0.1", 8000)):
        assert start(wine, folder).startswith("http://127.0.0.1:8001/setup/")
    [window] = wait_for(lambda: [each for each in programs(wine) if each.info["name"] == "pythonw.exe"])
    window.kill()
    wait_for(lambda: not programs(wine))


def test_a_start_that_fails_is_shown_in_the_window(wine, folder, data):
    data.mkdir(parents=True)
    (data / "settings.env").write_text("EMS_PROXIES=yes\n")
    wine.double_click(folder / "start-ems.exe")
    hands(wine, folder, "close", title="ems 已停止运行")
    wait_for(lambda: not programs(wine))
    assert "EMS_PROXIES" in (data / "desktop/server.log").read_text("utf-8")


def test_a_data_folder_that_cannot_be_made_is_named(wine, folder, data):
    data.write_text("a file is in the way")
    wine.double_click(folder / "start-ems.exe")
    message = hands(wine, folder, "confirm")
    data.unlink()
    assert "ems 无法启动" in message
    assert r"AppData\Local\ems" in message


def test_the_runtime_is_found_where_pip_puts_it(wine, folder):
    """In a virtual environment, msvc-runtime's DLLs are in `sys.prefix`, and the real python.exe is elsewhere."""
    python, environment = folder / "runtime/python.exe", wine.drive / "venv"
    environment.mkdir()
    moved = [shutil.move(dll, environment) for dll in list(folder.glob("runtime/msvcp140*.dll"))]
    try:
        script = r"import sys; sys.prefix = 'C:\\venv'; import {}"
        assert "DLL load failed" in wine.run(python, "-c", script.format("pymupdf"), check=False)
        wine.run(python, "-c", script.format("audits.extraction.recovery.engine"))
    finally:
        for dll in moved:
            shutil.move(dll, folder / "runtime")
