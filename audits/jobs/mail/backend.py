"""Django's SMTP backend, on the mail server that is set up at this moment."""

import smtplib
from collections.abc import Sequence
from typing import Any

from django.core.mail import EmailMessage
from django.core.mail.backends import smtp

from audits.common import configuration
from audits.common.configuration import MailServer


class Unacknowledged(smtplib.SMTPException):
    """The server was given the letter, and then said neither yes nor no. It has probably been delivered."""


class _Plain(smtplib.SMTP):
    def data(self, msg: bytes | str) -> tuple[int, bytes]:  # type: ignore[override]
        try:
            return super().data(msg)
        except smtplib.SMTPServerDisconnected as error:  # smtplib reports a timeout as this too
            raise Unacknowledged(str(error)) from error


class _Encrypted(_Plain, smtplib.SMTP_SSL):
    pass


class SiteMailBackend(smtp.EmailBackend):
    def __init__(self, server: MailServer | None = None, **options: Any) -> None:
        server = server or configuration.mail_server()
        if server is None:
            raise smtplib.SMTPException("No mail server is set up.")
        super().__init__(
            host=server.host,
            port=server.port,
            username=server.username,
            password=server.password,
            use_ssl=server.security == "ssl",
            use_tls=server.security == "starttls",
            **options,
        )
        self.sender = server.sender

    @property
    def connection_class(self) -> type[smtplib.SMTP]:
        return _Encrypted if self.use_ssl else _Plain

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        for message in email_messages:
            message.from_email = self.sender
        return super().send_messages(email_messages)
