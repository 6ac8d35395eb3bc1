"""A digital signature covers a file's exact bytes, so a copy that kept one would be reported as tampered with."""

from pikepdf import Annotation, Dictionary, Name, Pdf

from cases.pdf.annotations import annotations_of

_OF_A_FIELD = ("/Parent", "/FT", "/T", "/V", "/Ff", "/SV", "/Lock", "/MK", "/DA", "/A", "/AA")


def unsign(pdf: Pdf) -> bool:
    """Each signature's picture, often an engineer's seal, stays where it was. Returns whether there was a signature."""
    form = pdf.acroform
    pictures = [
        each
        for page in pdf.pages
        for each in annotations_of(page)
        if each.get("/Subtype") == Name.Widget
        and Name.Sig in (each.get("/FT"), form.get_field_for_annotation(Annotation(each)).field_type)
    ]
    signed = [each for each in pdf.objects if isinstance(each, Dictionary) and _is_signature(each.get("/V"))]
    form.disable_digital_signatures()
    for field in signed:
        if "/V" in field:  # qpdf passes over a signature that is on no page.
            del field.V
    for picture in pictures:
        picture.Subtype = Name.Stamp  # Not every viewer draws a widget that has no field.
        for key in picture.keys() & set(_OF_A_FIELD):
            del picture[key]
        if "/AP" not in picture:
            picture.F = 2  # Hidden, or a viewer would make up a picture for it.
    if "/DSS" in pdf.Root:
        del pdf.Root.DSS
    return bool(signed)


def _is_signature(value: object) -> bool:
    return isinstance(value, Dictionary) and "/ByteRange" in value
