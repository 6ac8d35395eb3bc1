"""Seals, notes and filled-in fields lie over a page and are no part of its content, so they must be carried along."""

from pikepdf import Annotation, AnnotationFlag, Array, Dictionary, Matrix, Name, Object, Page, Pdf, Stream

from cases.pdf.sheets import Frame

_NOT_ON_PAPER = (Name.Popup, Name.Link, Name.Widget)  # Unless they have a picture.
_POINTS = ("/QuadPoints", "/Vertices", "/L", "/CL")


def annotations_of(page: Page) -> list[Object]:
    found = page.obj.get("/Annots")
    return [each for each in found if isinstance(each, Dictionary)] if isinstance(found, Array) else []


def flatten(pdf: Pdf, page: Page, content: Object) -> Object:
    """One form that draws `content` and then each annotation's picture. Those that have none stay on the page."""
    frame, forms, layers = Frame.of(page), Dictionary(Content=content), Dictionary()
    operators, left = [b"/Content Do"], []
    for number, each in enumerate(annotations_of(page)):
        annotation, name = Annotation(each), Name(f"/Note{number}")
        if not _shows(annotation.flags):
            continue
        if isinstance(picture := annotation.get_appearance_stream(Name.N), Stream):
            forms[name] = picture
            drawing = annotation.get_page_content_for_appearance(name, frame.rotation)
            if "/OC" in each:
                layers[name] = each.OC
                drawing = b"/OC %b BDC %b EMC" % (name.unparse(), drawing)
            operators.append(drawing)
        elif each.get("/Subtype") not in _NOT_ON_PAPER and "/AP" not in each:
            for key in each.keys() & {"/P", "/Popup", "/IRT"}:
                del each[key]
            left.append(each)
    page.obj.Annots = Array(left)
    resources = Dictionary(XObject=forms, Properties=layers)
    return pdf.make_stream(
        b"\n".join(operators), Type=Name.XObject, Subtype=Name.Form, BBox=frame.box, Resources=resources
    )


def move(annotation: Object, placement: Matrix) -> None:
    """One that has no picture, which a viewer draws from its points."""
    annotation.Rect = placement.transform(Annotation(annotation).rect)
    for key in annotation.keys() & set(_POINTS):
        annotation[key] = _moved(annotation[key], placement)
    if isinstance(strokes := annotation.get("/InkList"), Array):
        annotation.InkList = Array([_moved(stroke, placement) for stroke in strokes])


def _moved(points: Object, placement: Matrix) -> Array:
    numbers = [float(each) for each in points] if isinstance(points, Array) else []
    return Array(
        [each for x, y in zip(numbers[::2], numbers[1::2], strict=False) for each in placement.transform((x, y))]
    )


def _shows(flags: int) -> bool:
    """On the screen or on paper."""
    return not flags & AnnotationFlag.hidden and bool(
        flags & AnnotationFlag.print or not flags & AnnotationFlag.no_view
    )
