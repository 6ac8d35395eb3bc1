"""Documents in an S3-compatible bucket."""

import base64
import errno
import hashlib
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from boto3.exceptions import Boto3Error
from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from s3transfer.exceptions import RetriesExceededError
from storages.backends.s3 import S3Storage

log = logging.getLogger(__name__)


class BucketStore(S3Storage):
    # Past this, an opened file waits on disk. PDF readers jump about, which is slow over a network.
    max_memory_size = 1024 * 1024
    transfer_config = TransferConfig(use_threads=False)  # One part in memory at a time.
    client_config = Config(
        defaults_mode="standard",  # "auto" would ask a cloud's metadata address.
        s3={"addressing_style": "path"},
        read_timeout=30,
        retries={"mode": "standard", "total_max_attempts": 2},
        # Not every compatible server knows Amazon's newer checksums.
        request_checksum_calculation="when_required",
        response_checksum_validation="when_required",
    )

    @cached_property
    def connection(self) -> Any:
        """One for all threads, as each would load its own copy of the API's description."""
        resource = super().connection
        for call in ("PutObject", "UploadPart"):
            resource.meta.client.meta.events.register(f"provide-client-params.s3.{call}", _add_checksum)
        return resource

    def _open(self, name: str, mode: str = "rb") -> "File[bytes]":
        with _as_os_errors():
            return File(super()._open(name, mode).file, name)  # Fetched now, while a page can still report a failure.

    def _save(self, name: str, content: "File[bytes]") -> str:
        with _as_os_errors():
            return super()._save(name, content)

    def exists(self, name: str) -> bool:
        with _as_os_errors():
            return super().exists(name)

    def size(self, name: str) -> int:
        with _as_os_errors():
            return super().size(name)

    def delete(self, name: str) -> None:
        with _as_os_errors():
            super().delete(name)

    def listdir(self, name: str) -> tuple[list[str], list[str]]:
        with _as_os_errors():
            return super().listdir(name)

    def sizes(self, below: str) -> Iterator[tuple[str, int]]:
        """Every file at any depth, a thousand to a request."""
        top = f"{self.location}/" if self.location else ""
        with _as_os_errors():
            for found in self.bucket.objects.filter(Prefix=f"{top}{below}/"):
                yield found.key.removeprefix(top), found.size


def _add_checksum(params: dict[str, Any], **details: object) -> None:
    """The server refuses what does not arrive as it was sent. Content-MD5 is the one checksum that all of them know."""
    body, found = params["Body"], hashlib.md5(usedforsecurity=False)
    start = body.tell()
    while chunk := body.read(1024 * 1024):
        found.update(chunk)
    body.seek(start)
    params["ContentMD5"] = base64.b64encode(found.digest()).decode()


@contextmanager
def _as_os_errors() -> Iterator[None]:
    """The reason may be shown to anyone, so the bucket's address goes only to the log."""
    try:
        yield
    except ClientError as error:
        log.error("The bucket refused a request: %s", error)
        raise OSError(errno.EIO, f"the storage service refused: {error.response['Error'].get('Message')}") from error
    except (BotoCoreError, Boto3Error, RetriesExceededError) as error:
        log.error("The bucket did not answer: %s", error)
        raise OSError(errno.EIO, "the storage service did not answer") from error
