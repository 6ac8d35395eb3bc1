"""A real SMTP server on a free loopback port."""

import asyncio
import socket
import ssl
import threading
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from email import message_from_bytes, policy
from ipaddress import ip_address

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def certified(path):
    """A server's TLS settings, with a new certificate for 127.0.0.1. It is written to `path`, for a client to trust."""
    key, name, now = (
        ec.generate_private_key(ec.SECP256R1()),
        x509.Name.from_rfc4514_string("CN=mail"),
        datetime.now(UTC),
    )
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(days=1), now + timedelta(days=1))
    draft = draft.add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), critical=False)
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(draft.sign(key, hashes.SHA256()).public_bytes(pem) + private)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context


def login(username, password):
    """Options for a server that takes mail from this account only."""

    def check(server, session, envelope, mechanism, given):
        return AuthResult(success=given == (username.encode(), password.encode()), handled=False)

    return {"authenticator": check, "auth_required": True}


class MailServer:
    """Use it in a `with` block. It can be stopped and started again on the same port."""

    def __init__(self):
        self.port = free_port()
        self.received = []  # Each is (the envelope's recipients, the parsed message).
        self.unknown_addresses = set()
        self.answers = {}  # What to say to MAIL, RCPT or DATA in place of yes. None hangs up.
        self._controller = None
        self._stalls = {}

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()

    @property
    def settings(self):
        """What the office enters on its mail page."""
        return {
            "mail_host": "127.0.0.1",
            "mail_port": self.port,
            "mail_security": "none",
            "mail_from": "permits@sampleton.example",
        }

    def start(self, **options):
        """`options` go to aiosmtpd, such as `data_size_limit`."""
        self._controller = Controller(
            self, hostname="127.0.0.1", port=self.port, server_hostname="mail.example", ready_timeout=30, **options
        )
        self._controller.start()

    def stop(self):
        if self._controller:
            self._controller.stop()
            self._controller = None

    def to(self, address):
        return [message for recipients, message in self.received if address in recipients]

    @contextmanager
    def stalling(self, command):
        """Keeps senders waiting for the answer to RCPT or DATA. Yields an event that is set when one is."""
        self._stalls[command] = threading.Event()
        try:
            yield self._stalls[command]
        finally:
            del self._stalls[command]

    async def _stall(self, command):
        while stalled := self._stalls.get(command):
            stalled.set()
            await asyncio.sleep(0.05)

    async def handle_MAIL(self, server, session, envelope, address, options):
        if "MAIL" in self.answers:
            return self.answers["MAIL"]
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        await self._stall("RCPT")
        if "RCPT" in self.answers:
            return self.answers["RCPT"]
        if address in self.unknown_addresses:
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.answers.get("DATA"):
            return self.answers["DATA"]
        self.received.append((envelope.rcpt_tos, message_from_bytes(envelope.content, policy=policy.default)))
        await self._stall("DATA")
        if "DATA" in self.answers:
            server.transport.abort()
        return "250 OK"
