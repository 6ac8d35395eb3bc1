"""A ZIP file made as it is read, so that it needs no room in memory or on disk."""

import zipfile
from collections.abc import Iterable, Iterator
from io import BytesIO
from typing import Any

File = tuple[str, Iterable[bytes]]  # A path, and its content.


def zip_chunks(files: Iterable[File]) -> Iterator[bytes]:
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path, chunks in files:
            with archive.open(path, "w") as member:
                for chunk in chunks:
                    member.write(chunk)
                    yield pipe.drain()
    yield pipe.drain()


class _Pipe(BytesIO):
    """Refusing to seek makes `zipfile` write straight through."""

    def seek(self, *arguments: Any) -> int:
        raise OSError

    def tell(self) -> int:
        raise OSError

    def drain(self) -> bytes:
        written = self.getvalue()
        super().seek(0)
        self.truncate(0)
        return written
