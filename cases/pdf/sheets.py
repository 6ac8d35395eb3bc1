"""Where a page's edges are, and how to draw on it without parsing its content, which takes minutes for a plan."""

from dataclasses import dataclass

from pikepdf import Array, Dictionary, Matrix, Name, Object, Page, Pdf, Rectangle, Stream

# Some plotters leave graphics states open. Saving several gets back to a clean one all the same.
_SAVED_STATES = 4


@dataclass(frozen=True)
class Frame:
    """The part of a page that a viewer shows, and how it is turned."""

    box: Rectangle
    rotation: int

    @classmethod
    def of(cls, page: Page) -> "Frame":
        # A box may name its corners in either order, and the crop box may overhang the sheet.
        sheet, crop = (Rectangle(Array(each)) for each in (page.mediabox, page.cropbox))
        box = Rectangle(
            max(sheet.llx, crop.llx), max(sheet.lly, crop.lly), min(sheet.urx, crop.urx), min(sheet.ury, crop.ury)
        )
        box = box if box.width > 0 and box.height > 0 else sheet
        if not (box.width and box.height):
            raise ValueError("The page has no size.")
        return cls(box, int(page.obj.get("/Rotate", 0)) // 90 * 90 % 360)

    @property
    def size(self) -> tuple[float, float]:
        """As a viewer shows it."""
        return (self.box.height, self.box.width) if self.rotation % 180 else (self.box.width, self.box.height)

    @property
    def as_shown(self) -> Matrix:
        """From a viewer's upright frame, which starts at its bottom left, to the page's own."""
        box = self.box
        corner = {0: box.lower_left, 90: box.lower_right, 180: box.upper_right, 270: box.upper_left}[self.rotation]
        return Matrix().translated(*corner).rotated(self.rotation)


def as_form(pdf: Pdf, page: Page) -> Object:
    """The page's content as something that another page can draw. The page's own is spent."""
    contents, resources = page.obj.get("/Contents"), page.obj.get("/Resources", Dictionary())
    if isinstance(contents, Array) and len(contents) == 1:
        contents = contents[0]
    if isinstance(contents, Stream) and "/Subtype" not in contents:
        form: Object = contents  # Never unpacked.
    else:
        # qpdf joins the pieces only as it saves, by when the page itself has other content.
        pieces = Dictionary(Type=Name.Page, Contents=contents or Array(), MediaBox=page.mediabox)
        form = Page(pdf.make_indirect(pieces)).as_form_xobject(handle_transformations=False)
    form.Type, form.Subtype, form.BBox, form.Resources = Name.XObject, Name.Form, Frame.of(page).box, resources
    if "/Group" in page.obj:
        form.Group = page.obj.Group
    return form


def draw(pdf: Pdf, page: Page, form: Object, placement: Matrix, *, mark: str = "/Artifact BMC") -> None:
    """Over the page's own content. A screen reader passes over it, unless `mark` gives it a tag."""
    resources = _copy_of(page.obj, "/Resources")  # Copies, because pages may share them.
    forms = _copy_of(resources, "/XObject")
    name = f"/Sheet{form.objgen[0]}"
    while name in forms:
        name += "x"
    forms[name] = form
    resources.XObject = forms
    page.obj.Resources = resources
    matrix = " ".join(f"{number:.6f}" for number in placement.shorthand)
    page.contents_add(pdf.make_stream(b"q\n" * _SAVED_STATES), prepend=True)
    page.contents_add(pdf.make_stream(b"\nQ" * _SAVED_STATES + f"\n{mark} q {matrix} cm {name} Do Q EMC\n".encode()))


def _copy_of(parent: Object, key: str) -> Dictionary:
    found = parent.get(key)
    return Dictionary(dict(found.items())) if isinstance(found, Dictionary) else Dictionary()
