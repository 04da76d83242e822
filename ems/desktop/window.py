"""The window: it says whether ems is running, opens the browser, shows errors, and stops ems when it is closed."""

import ctypes
import gettext
import sqlite3
import sys
import tkinter
import webbrowser
from pathlib import Path
from tkinter import messagebox, ttk
from types import TracebackType

from django.core.exceptions import ImproperlyConfigured

from ems.cli import console_language
from ems.datafolder import chosen_data_folder, open_data_folder
from ems.desktop.server import DesktopServer

TITLE = "ems"
CHECK_EVERY = 200  # milliseconds
TEXT_WIDTH = "13c"  # centimetres, so that it follows the screen's scaling
LOCALE_FOLDER = Path(__file__).parent.parent / "locale"

_languages = ["zh_Hans"] if console_language() == "zh-hans" else []
_ = gettext.translation("django", LOCALE_FOLDER, _languages, fallback=True).gettext


def main() -> None:
    if sys.platform == "win32":
        ctypes.windll.user32.SetProcessDPIAware()  # or the text is blurred on a fine screen
    root = tkinter.Tk()
    root.title(TITLE)
    root.report_callback_exception = show_exception
    root.withdraw()
    try:
        server = DesktopServer(open_data_folder(chosen_data_folder()))
        if not server.claim():
            lead_to_running_site(server)
            return
        ServerWindow(root, server).start()
    except (ImproperlyConfigured, OSError, sqlite3.Error) as error:
        messagebox.showerror(TITLE, _("ems cannot start: %(cause)s") % {"cause": error})
        return
    root.deiconify()
    root.mainloop()


def show_exception(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
    """There is no console on which Tk could print it."""
    messagebox.showerror(TITLE, f"{kind.__name__}: {error}")


def lead_to_running_site(server: DesktopServer) -> None:
    """What a second double-click does."""
    if folder := server.other_program():
        message = _("Another copy of ems is running, from %(folder)s. Close its window, then start this one again.")
        messagebox.showinfo(TITLE, message % {"folder": folder})
    elif (page := server.first_page()) and server.is_listening():
        webbrowser.open(page)
    else:
        messagebox.showinfo(TITLE, _("ems is open already. Look for its window on the taskbar."))


class ServerWindow:
    def __init__(self, root: tkinter.Tk, server: DesktopServer) -> None:
        self.root, self.server = root, server
        self.next_check: str | None = None
        self.office = tkinter.BooleanVar(value=server.lets_office_in)

        frame = ttk.Frame(root, padding=16)
        frame.pack()
        self.status = ttk.Label(frame, wraplength=TEXT_WIDTH, font="TkCaptionFont")
        self.status.pack(anchor="w")
        self.detail = ttk.Label(frame, wraplength=TEXT_WIDTH)
        self.detail.pack(anchor="w", pady=8)
        label = _("Let phones and colleagues on the office network in")
        ttk.Checkbutton(frame, text=label, variable=self.office, command=self.switch_office).pack(anchor="w", pady=8)
        self.main_button = ttk.Button(frame, default="active")
        self.main_button.pack(side="left")
        ttk.Button(frame, text=_("Open the data folder"), command=self.open_data_folder).pack(side="left", padx=8)
        ttk.Button(frame, text=_("Stop ems"), command=self.close).pack(side="left")
        root.resizable(False, False)
        root.protocol("WM_DELETE_WINDOW", self.close)

    def start(self, page: str = "") -> None:
        """Start the server, or start it again. Once it listens, the browser opens that page of the site."""
        if self.next_check:
            self.root.after_cancel(self.next_check)
        self.server.start()
        self.root.title(TITLE)
        self.status["text"] = _("ems is starting…")
        self.detail["text"] = _("The first start, and the first after an upgrade, can take a few minutes.")
        self.main_button.configure(text=_("Open in the browser"), command=self.open_browser, state="disabled")
        self.wait_until_listening(page)

    def wait_until_listening(self, page: str) -> None:
        if self.server.has_ended():
            self.show_failure()
        elif self.server.public_address():
            self.show_running()
            self.open_browser(page)
            self.watch()
        else:
            self.next_check = self.root.after(CHECK_EVERY, self.wait_until_listening, page)

    def watch(self) -> None:
        if self.server.has_ended():
            self.show_failure()
        else:
            self.next_check = self.root.after(CHECK_EVERY, self.watch)

    def show_running(self) -> None:
        self.status["text"] = _("ems is running at %(url)s") % {"url": self.server.public_address()}
        self.detail["text"] = _("Leave this window open, or minimise it, while anyone uses ems.")
        self.main_button["state"] = "normal"

    def show_failure(self) -> None:
        self.status["text"] = _("ems has stopped")
        where = _("The whole message is in %(file)s") % {"file": self.server.log}
        self.detail["text"] = f"{self.server.last_output()}\n\n{where}"
        self.main_button.configure(text=_("Start again"), command=self.start, state="normal")
        self.root.title(_("ems has stopped"))
        self.root.deiconify()

    def open_browser(self, page: str = "") -> None:
        """A one-time link comes before any other page."""
        first_page = self.server.first_page() or ""
        has_one_time_link = first_page != self.server.own_address()
        webbrowser.open(first_page if has_one_time_link else first_page + page)

    def open_data_folder(self) -> None:
        webbrowser.open(str(self.server.data_folder))

    def switch_office(self) -> None:
        self.server.lets_office_in = self.office.get()
        self.start(page="phone/" if self.office.get() else "")

    def close(self) -> None:
        question = _("Stop ems? Nobody can use it until you start it again.")
        if self.server.has_ended() or messagebox.askokcancel(TITLE, question):
            self.server.stop()
            self.root.destroy()
