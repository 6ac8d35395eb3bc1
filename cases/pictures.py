"""What photos, logos and other pictures share."""

from typing import IO

from PIL import Image, ImageOps

_JPEG, _PNG = b"\xff\xd8", b"\x89PNG\r\n\x1a\n"
_START_OF_SCAN, _END_OF_IMAGE = 0xDA, b"\xff\xd9"
_AT_ONCE = 1024 * 1024


def on_white(image: Image.Image) -> Image.Image:
    """Upright and in plain color, as it would look on paper."""
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I"):  # 16-bit gray, which Pillow would clip to white instead of scaling.
        clear = image.info.get("transparency")
        shades = [255 if level == clear else level >> 8 for level in range(1 << 16)]
        image = image.convert("I").point(shades, "L")
        image.info.pop("transparency", None)
    colored = image.convert("RGBA")
    paper = Image.new("RGB", colored.size, "white")
    paper.paste(colored, mask=colored)
    return paper


def is_cut_off(file: IO[bytes]) -> bool:
    """Whether a JPEG or PNG stops before its end. Pillow cannot say: WeasyPrint sets it to fill in what is missing."""
    try:
        file.seek(0)
        start = file.read(len(_PNG))
        if start.startswith(_JPEG):
            return _reaches_scan(file) and not _finds(file, _END_OF_IMAGE)
        return start == _PNG and _finds(file, b"IDAT") and not _finds(file, b"IEND")
    finally:
        file.seek(0)


def _reaches_scan(file: IO[bytes]) -> bool:
    """Steps over the headers, where a thumbnail has an end of its own."""
    file.seek(len(_JPEG))
    while len(header := file.read(4)) == 4 and header[0] == 0xFF:
        if header[1] == _START_OF_SCAN:
            return True
        file.seek(file.tell() + max(int.from_bytes(header[2:]) - 2, 0))
    return False


def _finds(file: IO[bytes], mark: bytes) -> bool:
    """Reads on to just past the mark."""
    tail = b""
    while chunk := file.read(_AT_ONCE):
        if (place := (tail + chunk).find(mark)) >= 0:
            file.seek(file.tell() - len(tail + chunk) + place + len(mark))
            return True
        tail = chunk[1 - len(mark) :]
    return False
