"""Run by the zip's own Python under Wine: do what a user's mouse does to the ems window."""

import ctypes
import sys
import time

WM_CLOSE, WM_COMMAND, OK = 0x10, 0x111, 1
windows = ctypes.windll.user32


def find(kind, title):
    while not ((window := windows.FindWindowW(kind, title)) and windows.IsWindowVisible(window)):
        time.sleep(0.1)
    return window


def close(title):
    windows.PostMessageW(find("TkTopLevel", title), WM_CLOSE, 0, 0)


def confirm(title):
    """Print the message box's text, and press OK."""
    box, text = find("#32770", title), ctypes.create_unicode_buffer(1000)
    windows.GetDlgItemTextW(box, 0xFFFF, text, len(text))
    sys.stdout.buffer.write(text.value.encode())
    windows.PostMessageW(box, WM_COMMAND, OK, 0)


if __name__ == "__main__":
    action, title = sys.argv[1:]
    {"close": close, "confirm": confirm}[action](title)
