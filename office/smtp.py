"""The office's mail server."""

import smtplib
import socket
import ssl
from email.utils import formataddr

from django.core.mail import EmailMessage
from django.core.mail.backends.smtp import EmailBackend
from django.core.mail.message import sanitize_address

from accounts import encryption
from cases.models import Office


class NotSent(Exception):
    def __init__(self, reason: str, *, server_down: bool) -> None:
        super().__init__(reason)
        self.server_down = server_down


def send(office: Office, message: EmailMessage) -> None:
    """The demo never connects to anything."""
    if office.is_demo:
        return
    if not (office.mail_host and office.mail_from):
        raise NotSent("No mail server has been set up.", server_down=True)
    server = EmailBackend(
        host=office.mail_host,
        port=office.mail_port,
        username=office.mail_username,
        password=_password(office),
        use_tls=office.mail_security == Office.Security.STARTTLS,
        use_ssl=office.mail_security == Office.Security.TLS,
        timeout=20,
    )
    message.reply_to = [office.email] if office.email else []
    connected = accepted = False
    try:
        message.from_email = formataddr(
            (" ".join(office.display_name.split()), sanitize_address(office.mail_from, "utf-8"))
        )
        with server:
            connected = True
            accepted = bool(server.send_messages([message]))
    except (OSError, ValueError, OverflowError) as error:
        if not accepted:  # A server that took the mail and then hung up badly has still taken it.
            # Once connected, the fault may be this mail's alone, and it must not hold up the rest.
            raise NotSent(_explain(error, office), server_down=not connected) from error


def _password(office: Office) -> str:
    try:
        return encryption.decrypt(office.mail_password) if office.mail_password else ""
    except encryption.WrongKey:
        raise NotSent(
            "The saved mail password cannot be read, because the office's secret key has changed. "
            "An administrator must type it again under Settings, Mail server.",
            server_down=True,
        ) from None


def _explain(error: Exception, office: Office) -> str:
    where = f"{office.mail_host}, port {office.mail_port}"
    match error:
        case smtplib.SMTPAuthenticationError():
            return "The mail server did not accept the user name and password."
        case smtplib.SMTPRecipientsRefused():
            return "The mail server refused the recipient's address."
        case smtplib.SMTPSenderRefused(smtp_code=552) | smtplib.SMTPDataError(smtp_code=552):
            return "The mail server refused this email as too large."
        case smtplib.SMTPSenderRefused(smtp_code=530):
            return "The mail server wants a user name and password, or a secure connection."
        case smtplib.SMTPSenderRefused():
            return f"The mail server will not send from {office.mail_from}."
        case ssl.SSLCertVerificationError():
            return f"The certificate of the mail server at {where} cannot be trusted: {error.verify_message}"
        case smtplib.SMTPNotSupportedError() | ssl.SSLError():
            return f"The security setting does not match the mail server at {where} ({error})."
        case UnicodeError():  # Its own text would quote part of the password.
            return "An address, the user name or the password has a character that the mail server cannot take."
        case socket.gaierror():
            return f"No mail server called {office.mail_host} was found."
        case ConnectionError() | TimeoutError() | smtplib.SMTPServerDisconnected():
            return f"The mail server at {where} did not answer."
        case _:
            return f"The mail server reported: {error}"
