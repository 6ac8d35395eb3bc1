"""A real SMTP server on a free loopback port."""

import socket
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class MailServer:
    """Use it in a `with` block. It can be stopped and started again on the same port."""

    def __init__(self):
        self.port = free_port()
        self.received = []  # Each is (the envelope's recipients, the parsed message).
        self.unknown_addresses = set()
        self._controller = None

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

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.unknown_addresses:
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.received.append((envelope.rcpt_tos, message_from_bytes(envelope.content, policy=policy.default)))
        return "250 OK"
