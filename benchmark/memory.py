"""The server's peak resident memory, as Linux records it."""

import json
import os
import re
from collections.abc import Iterator
from itertools import repeat
from pathlib import Path

from django.conf import settings
from django.urls import reverse

from benchmark.measuring import Failed, Measurement
from benchmark.pages import check
from benchmark.server import Server, Visitor
from benchmark.subjects import Page
from cases.models import Letter
from demo.people import user_for

MOST_MB = 200
_MB = 1024 * 1024
_LETTERS = 10


def can_measure() -> bool:
    return Path("/proc/self/clear_refs").exists()


def peak_mb(server: Server) -> float:
    found = re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{server.pid}/status").read_text("utf-8"))
    assert found
    return int(found[1]) / 1024


def _start_afresh(server: Server) -> float:
    """Sets the peak back to what is in use now."""
    Path(f"/proc/{server.pid}/clear_refs").write_bytes(b"5")
    return peak_mb(server)


def measure(server: Server, pages: list[Page]) -> Iterator[Measurement]:
    for page in pages:
        answer = Visitor(server, page.user).get(page.path)
        check(page, answer.status, answer.body)
    clerk = Visitor(server, user_for("clerk"))
    for pk in list(Letter.objects.shared().values_list("pk", flat=True)[:_LETTERS]):
        Letter.objects.filter(pk=pk).update(pdf=None)
        if not clerk.get(reverse("letter_pdf", args=[pk])).body.startswith(b"%PDF"):
            raise Failed(f"Letter {pk} did not come as a PDF.")
    yield Measurement("Memory, serving pages and letters", "MB", peak_mb(server), MOST_MB)

    before = _start_afresh(server)
    document, size = _upload(clerk)
    yield Measurement(f"Memory, a {settings.UPLOAD_LIMIT_MB} MB upload", "MB added", peak_mb(server) - before, 30)

    before = _start_afresh(server)
    with clerk.streaming("GET", reverse("document", args=[document])) as response:
        if sum(map(len, iter(lambda: response.read(_MB), b""))) != size:
            raise Failed("The large file did not come back whole.")
    yield Measurement(f"Memory, a {settings.UPLOAD_LIMIT_MB} MB download", "MB added", peak_mb(server) - before, 30)


def _upload(visitor: Visitor) -> tuple[int, int]:
    """Returns the document's key and size."""
    pdf = largest_pdf()
    answer = visitor.upload(reverse("upload"), "file", pdf)
    if answer.status != 200:
        raise Failed(f"The large upload was answered with {answer.status}.")
    return json.loads(answer.body)["id"], sum(map(len, pdf))


def largest_pdf() -> list[bytes]:
    """In pieces: a sound PDF just under the limit, with one scanned sheet for each megabyte."""
    sheets, scan = settings.UPLOAD_LIMIT_MB, os.urandom(_MB - 1024)
    kids = " ".join(f"{3 + 2 * sheet} 0 R" for sheet in range(sheets))
    objects = [[b"<</Type/Catalog/Pages 2 0 R>>"], [f"<</Type/Pages/Count {sheets}/Kids[{kids}]>>".encode()]]
    picture = f"<</Subtype/Image/Width 1024/Height 1023/ColorSpace/DeviceGray/BitsPerComponent 8/Length {len(scan)}>>"
    for stream in repeat([picture.encode(), b"stream\n", scan, b"\nendstream"], sheets):
        page = (
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</XObject<</Scan {len(objects) + 2} 0 R>>>>>>"
        )
        objects += [[page.encode()], stream]
    pieces, table = [b"%PDF-1.4\n"], f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, parts in enumerate(objects, 1):
        table += f"{sum(map(len, pieces)):010} 00000 n \n"
        pieces += [f"{number} 0 obj\n".encode(), *parts, b"\nendobj\n"]
    end = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{sum(map(len, pieces))}\n%%EOF\n"
    return [*pieces, (table + end).encode()]
