"""The office's mail server."""

import re
import smtplib
import socket
import ssl
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from email.utils import formataddr
from typing import Any

from django.core.mail import EmailMessage
from django.core.mail.backends.smtp import EmailBackend
from django.core.mail.message import sanitize_address

from accounts import encryption
from cases.models import Mail, Office

Stop = Mail.Stop
UNANSWERED = "The mail server was given this email but never said that it took it. It may have arrived."
_SEND_THE_MESSAGE, _CLOSING, _LONGEST_QUOTE = 354, 421, 300
# Many servers hold back a refusal of the sender until they know the reader. The codes are RFC 3463's.
_OF_THE_SENDER = re.compile(r"\b5\.1\.[78]\b|relay|sender|send ?as|authenticat|sending (limit|quota)", re.I)


@dataclass(frozen=True)
class Patience:
    """Seconds to wait for an answer."""

    each_step: float
    acceptance: float


IN_BACKGROUND = Patience(5 * 60, 10 * 60)  # RFC 5321, 4.5.3.2.
WHILE_A_PAGE_WAITS = Patience(20, 60)


class NotSent(Exception):
    """With `server_down`, other mail would fail the same way. With a `stop`, this one must not be tried again."""

    def __init__(self, reason: str, *, server_down: bool, stop: str = "") -> None:
        super().__init__(reason)
        self.server_down, self.stop = server_down, stop


class _Server(EmailBackend):
    """Follows the conversation, because a failure means something else once the server may have the message."""

    def __init__(self, patience: Patience, handing_over: Callable[[], None], **settings: Any) -> None:
        super().__init__(timeout=patience.each_step, **settings)
        self.patience, self.handing_over = patience, handing_over
        self.owes_an_answer = False

    @property
    def connection_class(self) -> Any:
        server = self

        class Connection(super().connection_class):  # type: ignore[misc]
            invited = False

            def getreply(self) -> tuple[int, bytes]:
                is_verdict, self.invited = self.invited, False
                server.owes_an_answer |= is_verdict
                code, words = super().getreply()
                if is_verdict:
                    server.owes_an_answer = not 400 <= code < 600
                    self.sock.settimeout(WHILE_A_PAGE_WAITS.each_step)  # Only the goodbye is left.
                elif code == _SEND_THE_MESSAGE:
                    self.invite()
                return code, words

            def invite(self) -> None:
                try:
                    server.handing_over()
                except Exception:
                    self.close()  # The server would read a goodbye as the message's first line.
                    raise
                self.invited = True
                self.sock.settimeout(server.patience.acceptance)

        return Connection


def send(
    office: Office,
    message: EmailMessage,
    *,
    patience: Patience = WHILE_A_PAGE_WAITS,
    handing_over: Callable[[], None] = lambda: None,
) -> None:
    """`handing_over` is called just before the server gets the message. The demo never connects to anything."""
    if office.is_demo:
        return
    if not (office.mail_host and office.mail_from):
        raise NotSent("No mail server has been set up.", server_down=True)
    server = _Server(
        patience,
        handing_over,
        host=office.mail_host,
        port=office.mail_port,
        username=office.mail_username,
        password=_password(office),
        use_tls=office.mail_security == Office.Security.STARTTLS,
        use_ssl=office.mail_security == Office.Security.TLS,
    )
    message.reply_to = [office.email] if office.email else []
    connected = False
    try:
        message.from_email = formataddr(
            (" ".join(office.display_name.split()), sanitize_address(office.mail_from, "utf-8"))
        )
        server.open()
        connected = True
        server.send_messages([message])
    except (OSError, ValueError, OverflowError) as error:
        if server.owes_an_answer:
            raise NotSent(UNANSWERED, server_down=False, stop=Stop.UNANSWERED) from error
        raise _refusal(error, office, connected) or NotSent(
            # Once connected, the fault may be this mail's alone, and it must not hold up the rest.
            _explain(error, office),
            server_down=not connected,
        ) from error
    finally:
        with suppress(OSError):  # How the server says goodbye changes nothing.
            server.close()


def _password(office: Office) -> str:
    try:
        return encryption.decrypt(office.mail_password) if office.mail_password else ""
    except encryption.WrongKey:
        raise NotSent(
            "The saved mail password cannot be read, because the office's secret key has changed. "
            "An administrator must type it again under Settings, Mail server.",
            server_down=True,
        ) from None


def _refusal(error: Exception, office: Office, connected: bool) -> NotSent | None:
    """What the server's own answer means. In RFC 5321, 4xx is "try later" and 5xx is "never"."""
    match error:
        case smtplib.SMTPRecipientsRefused():
            code, answer = next(iter(error.recipients.values()))
            said = answer.decode(errors="replace")
        case smtplib.SMTPResponseException(smtp_code=code, smtp_error=words):
            said = words.decode(errors="replace") if isinstance(words, bytes) else words
        case _:
            return None
    if not 400 <= code < 600:
        return None
    said = " ".join("".join(each if each.isprintable() else " " for each in said).split())
    quote = f" It said: “{f'{code} {said}'.strip()[:_LONGEST_QUOTE]}”"
    of_all_mail = not connected or (isinstance(error, smtplib.SMTPSenderRefused) and code != 552)
    if code < 500:
        reason = "The mail server cannot take this email now, and asked us to try later."
        return NotSent(reason + quote, server_down=of_all_mail or code == _CLOSING)
    stop = Stop.SENDER
    if isinstance(error, smtplib.SMTPAuthenticationError):
        reason = "The mail server did not accept the user name and password."
    elif code == 530:
        reason = "The mail server wants a user name and password, or a secure connection."
    elif not connected:
        reason = "The mail server will not talk to this computer."
    elif of_all_mail or (code != 552 and _OF_THE_SENDER.search(said)):
        reason = f"The mail server will not send from {office.mail_from}."
    elif isinstance(error, smtplib.SMTPRecipientsRefused):
        reason, stop = "The mail server refused the recipient's address.", Stop.READER
    else:
        reason, stop = f"The mail server refused this email{' as too large' if code == 552 else ''}.", Stop.READER
    return NotSent(reason + quote, server_down=of_all_mail, stop=stop)


def _explain(error: Exception, office: Office) -> str:
    where = f"{office.mail_host}, port {office.mail_port}"
    match error:
        case ssl.SSLCertVerificationError():
            return f"The certificate of the mail server at {where} cannot be trusted: {error.verify_message}"
        case smtplib.SMTPNotSupportedError() | ssl.SSLError():
            return f"The security setting does not match the mail server at {where}."
        case UnicodeError():  # Its own text would quote part of the password.
            return "An address, the user name or the password has a character that the mail server cannot take."
        case ValueError() | OverflowError():
            return "An address or the port is not one that mail can be sent with."
        case socket.gaierror():
            return f"No mail server called {office.mail_host} was found."
        case smtplib.SMTPResponseException():
            return f"What answered at {where} does not speak as a mail server does."
        case smtplib.SMTPException() if not isinstance(error, smtplib.SMTPServerDisconnected):
            return f"The mail server at {where} offers no way to sign in with a password."
        case _:
            return f"The mail server at {where} did not answer."
