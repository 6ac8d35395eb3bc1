"""A drawn stand-in for an inspector's photo of a silt fence."""

from io import BytesIO

from PIL import Image, ImageDraw


def fence_photo(*, fallen: bool) -> bytes:
    image = Image.new("RGB", (640, 480), "#b9d3e6")
    draw = ImageDraw.Draw(image)
    draw.polygon([(0, 170), (640, 130), (640, 480), (0, 480)], "#8a6b48")
    draw.polygon([(0, 350), (640, 330), (640, 480), (0, 480)], "#5f8a45")
    tops = [(x, 335 if fallen and x == 320 else 270 - x // 32) for x in range(0, 641, 80)]
    if fallen:
        draw.polygon([(280, 330), (360, 330), (450, 480), (220, 480)], "#a3835c")
    draw.polygon([*tops, (640, 332), (0, 352)], "#22262a")
    for x, top in tops:
        draw.line([(x, top - 18), (x, 356 - x // 32)], "#d8c193", 7)
    draw.text((16, 14), "Made-up example", "#17212b", font_size=24)
    saved = BytesIO()
    image.save(saved, "JPEG")
    return saved.getvalue()
