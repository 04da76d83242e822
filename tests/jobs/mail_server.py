"""A mail server on loopback, with the faults that real ones have."""

import base64
import email.policy
import socketserver
import threading

import pytest

from audits.common import configuration
from audits.common.configuration import MailServer

SECRET = "hush#1"


class Conversation(socketserver.StreamRequestHandler):
    def say(self, line):
        self.wfile.write(line.encode() + b"\r\n")

    def handle(self):
        if self.server.fault == "is down":
            return
        self.say("220 ready")
        for line in self.rfile:
            verb, _, rest = line.decode().strip().partition(" ")
            verb = verb.upper()
            if self.server.fault == f"hangs up at {verb}" or not (reply := self.reply_to(verb, rest)):
                return
            self.say(reply)

    def reply_to(self, verb, rest):
        if self.server.fault == f"is busy at {verb}":
            return "451 later"
        if verb == "EHLO":
            return "250-hello\r\n250 AUTH PLAIN"
        if verb == "AUTH":
            return "235 ok" if base64.b64decode(rest.split()[1]).endswith(f"\0{SECRET}".encode()) else "535 wrong"
        if verb == "RCPT" and rest.endswith(f"<{self.server.unknown_address}>"):
            return "550 no such user"
        return self.take_letter() if verb == "DATA" else "250 ok"

    def take_letter(self):
        self.say("354 go on")
        content = b"".join(iter(self.rfile.readline, b".\r\n"))
        if self.server.fault == "is busy after the letter":
            return "451 later"
        self.server.letters.append(email.message_from_bytes(content, policy=email.policy.default))
        if self.server.fault == "acknowledges late":
            self.rfile.read()  # until the sender gives up
        return None if self.server.fault in ("acknowledges late", "hangs up after the letter") else "250 ok"


class FaultyServer(socketserver.ThreadingTCPServer):
    daemon_threads = True
    fault = unknown_address = tls = None

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Conversation)
        self.port, self.letters = self.server_address[1], []

    def get_request(self):
        connection, address = super().get_request()
        return self.tls.wrap_socket(connection, server_side=True) if self.tls else connection, address

    @property
    def recipients(self):
        return [letter["To"] for letter in self.letters]


@pytest.fixture
def mail_server(settings, tmp_path):
    """The site is set up for it, as from the administrator's page."""
    settings.DATA_DIR, settings.BACKUP_DIR, settings.MAIL_CONFIGURED = tmp_path, tmp_path / "backups", False
    settings.EMAIL_BACKEND, settings.EMAIL_TIMEOUT = "audits.jobs.mail.backend.SiteMailBackend", 1
    with FaultyServer() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        configuration.save_mail_server(MailServer("127.0.0.1", server.port, "none", "ems", SECRET, "ems@factory.test"))
        yield server
        server.shutdown()
