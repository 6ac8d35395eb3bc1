"""Joins PDFs without losing the tags that a screen reader follows."""

from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import Any
from xml.sax.saxutils import escape

from pypdf import PageObject, PdfReader, PdfWriter, Transformation
from pypdf.generic import (
    ArrayObject,
    BooleanObject,
    DecodedStreamObject,
    DictionaryObject,
    IndirectObject,
    NameObject,
    NumberObject,
    RectangleObject,
    TextStringObject,
)

_METADATA = """<?xpacket begin="" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/"
 xmlns:pdfuaid="http://www.aiim.org/pdfua/ns/id/">{claim}
<dc:title><rdf:Alt><rdf:li xml:lang="x-default">{title}</rdf:li></rdf:Alt></dc:title>
</rdf:Description></rdf:RDF></x:xmpmeta>
<?xpacket end="r"?>"""
_IS_PDF_UA = "<pdfuaid:part>1</pdfuaid:part>"


@dataclass(frozen=True)
class Sheet:
    """What one page shows, ready to be drawn on another. Its content is never parsed: a plan's takes minutes."""

    form: DecodedStreamObject
    box: RectangleObject
    rotation: int

    @classmethod
    def of(cls, page: PageObject) -> "Sheet":
        form, contents = DecodedStreamObject(), page.get_contents()
        form.set_data(b"" if contents is None else contents.get_data())
        (left, right), (bottom, top) = (sorted(map(float, page.cropbox[axis::2])) for axis in (0, 1))
        if left == right or bottom == top:
            raise ValueError("The page has no size.")
        box, resources = RectangleObject((left, bottom, right, top)), page.get("/Resources", DictionaryObject())
        form.update(_entries(Type="/XObject", Subtype="/Form", BBox=box, Resources=resources))
        return cls(form, box, page.rotation // 90 * 90 % 360)

    @property
    def size(self) -> tuple[float, float]:
        """As a viewer shows it."""
        width, height = float(self.box.width), float(self.box.height)
        return (height, width) if self.rotation % 180 else (width, height)

    @property
    def as_shown(self) -> Transformation:
        """From a viewer's upright frame, which starts at its bottom left, to the page's own."""
        left, bottom, right, top = map(float, self.box)
        corner = {0: (left, bottom), 90: (right, bottom), 180: (right, top), 270: (left, top)}[self.rotation]
        return Transformation().rotate(self.rotation).translate(*corner)

    @property
    def upright(self) -> Transformation:
        """The reverse of `as_shown`."""
        *_, x, y = self.as_shown.ctm
        return Transformation().translate(-x, -y).rotate(-self.rotation)


class Joined:
    """One tagged PDF. It says that it is PDF/UA-1 only while `conforms`, which someone else's page ends."""

    def __init__(self, title: str) -> None:
        self.writer, self.title, self.conforms = PdfWriter(), title, True
        self._marked: list[ArrayObject] = []  # For each page, the element that each piece of its content belongs to.
        self._root: Any = _entries(Type="/StructTreeRoot")
        self._document = self._element("/Document", self._keep(self._root))
        self._root.update(_entries(K=self._document.indirect_reference))

    def add(self, pdf: bytes) -> None:
        """A PDF that `render_pdf` made."""
        reader = PdfReader(BytesIO(pdf))
        tree: Any = reader.root_object.get("/StructTreeRoot")
        first = len(self._marked)
        for page in reader.pages:
            self._register(self.writer.add_page(page))
        if tree is None:
            self.conforms = False
            return
        part = tree["/K"][0].get_object()
        del part["/P"]  # Or the copy would take the old root along.
        _make_ids_unique(part, f"{first}:")
        part = part.clone(self.writer)
        part.update(_entries(S="/Part", P=self._document.indirect_reference))
        self._document["/K"].append(part.indirect_reference)
        for marked, elements in zip(self._marked[first:], tree["/ParentTree"]["/Nums"][1::2], strict=False):
            marked.extend(elements.clone(self.writer))

    def add_foreign(self, page: PageObject, sheet: Sheet, description: str) -> None:
        """Someone else's page, with its notes and form fields. Its words are read in the order they were drawn."""
        added = self.writer.add_page(page, excluded_keys=["/AA", "/Contents", "/Resources"])
        self._register(added)
        self.conforms = False
        is_scan = "/Font" not in sheet.form["/Resources"]  # type: ignore[operator]
        element = self._element("/Figure" if is_scan else "/P", self._document.indirect_reference)
        element.update(_entries(**{"Alt" if is_scan else "T": TextStringObject(description)}))
        self._document["/K"].append(element.indirect_reference)
        self._draw(len(self._marked) - 1, sheet, Transformation(), element)

    def add_blank(self) -> None:
        self._register(self.writer.add_blank_page())

    def draw_figure(self, index: int, sheet: Sheet, placement: Transformation, description: str) -> None:
        """On a page of the PDF that was added last, to be read after that page's own words."""
        part, page = self._document["/K"][-1].get_object(), self.writer.pages[index].indirect_reference
        element = self._element("/Figure", part.indirect_reference)
        element.update(_entries(Alt=TextStringObject(description)))
        on_page = [place for place, each in enumerate(part["/K"]) if each.get_object().raw_get("/Pg") == page]
        part["/K"].insert(on_page[-1] + 1, element.indirect_reference)
        self._draw(index, sheet, placement, element)

    def draw_unread(self, index: int, sheet: Sheet, placement: Transformation) -> None:
        """Such as a page number, which a screen reader passes over."""
        self._draw(index, sheet, placement, None)

    def finish(self) -> bytes:
        numbered = [each for key, marked in enumerate(self._marked) for each in (NumberObject(key), marked)]
        self._root.update(_entries(ParentTree=self._keep(_entries(Nums=ArrayObject(numbered)))))
        metadata = DecodedStreamObject()
        metadata.set_data(_METADATA.format(title=escape(self.title), claim=_IS_PDF_UA * self.conforms).encode())
        metadata.update(_entries(Type="/Metadata", Subtype="/XML"))
        self.writer.root_object.update(
            _entries(
                StructTreeRoot=self._root.indirect_reference,
                MarkInfo=_entries(Marked=BooleanObject(True)),
                Lang=TextStringObject("en-US"),
                Metadata=self._keep(metadata),
            )
        )
        self.prefer(DisplayDocTitle=BooleanObject(True))
        self.writer.add_metadata({"/Title": self.title})
        self.writer.pdf_header = "%PDF-1.7"
        whole = BytesIO()
        self.writer.write(whole)
        return whole.getvalue()

    def prefer(self, **preferences: Any) -> None:
        """How a viewer should show or print it."""
        chosen = self.writer.root_object.setdefault(NameObject("/ViewerPreferences"), DictionaryObject())
        chosen.update(_entries(**preferences))

    def _register(self, page: PageObject) -> None:
        page.update(_entries(StructParents=NumberObject(len(self._marked)), Tabs="/S"))
        self._marked.append(ArrayObject())

    def _element(self, tag: str, parent: IndirectObject) -> Any:
        return self._keep(_entries(Type="/StructElem", S=tag, P=parent, K=ArrayObject())).get_object()

    def _draw(self, index: int, sheet: Sheet, placement: Transformation, element: Any) -> None:
        page, marked, mark = self.writer.pages[index], self._marked[index], "/Artifact BMC"
        if element is not None:
            mark = f"{element['/S']} <</MCID {len(marked)}>> BDC"
            element.update(_entries(Pg=page.indirect_reference, K=NumberObject(len(marked))))
            marked.append(element.indirect_reference)
        form = sheet.form.flate_encode()
        form.update(_entries(Resources=sheet.form.raw_get("/Resources").clone(self.writer)))
        reference = self._keep(form)
        # Copies, because the pages of one PDF share their resources.
        resources = _copy_of(page, "/Resources")
        forms = _copy_of(resources, "/XObject")
        forms[NameObject(f"/Sheet{reference.idnum}")] = reference
        resources.update(_entries(XObject=forms))
        matrix = " ".join(f"{number:.4f}" for number in placement.ctm)
        drawing = self._content(f"\nQ {mark} q {matrix} cm /Sheet{reference.idnum} Do Q EMC\n")
        contents = ArrayObject([self._content("q\n"), *_contents(page), drawing])
        page.update(_entries(Resources=resources, Contents=contents))

    def _content(self, operators: str) -> IndirectObject:
        stream = DecodedStreamObject()
        stream.set_data(operators.encode("ascii"))
        return self._keep(stream)

    def _keep(self, entry: DictionaryObject) -> IndirectObject:
        return self.writer._add_object(entry)  # pypdf has no public way to add an object.


def _copy_of(parent: DictionaryObject, key: str) -> DictionaryObject:
    return DictionaryObject(parent.get(key, DictionaryObject()).get_object())


def _contents(page: PageObject) -> Sequence[IndirectObject]:
    if "/Contents" not in page:
        return []
    contents = page["/Contents"]
    return contents if isinstance(contents, ArrayObject) else [page.raw_get("/Contents")]


def _make_ids_unique(element: Any, prefix: str) -> None:
    """A table's cells name their headers by ID, and every PDF numbers those from the same start."""
    if "/ID" in element:
        element.update(_entries(ID=TextStringObject(prefix + element["/ID"])))
    if headers := element.get("/A", {}).get("/Headers"):
        headers[:] = [TextStringObject(prefix + each) for each in headers]
    for child in element["/K"]:
        if isinstance(child, IndirectObject):
            _make_ids_unique(child.get_object(), prefix)


def _entries(**entries: Any) -> DictionaryObject:
    """A plain string stands for a PDF name."""
    named = {key: NameObject(value) if type(value) is str else value for key, value in entries.items()}
    return DictionaryObject({NameObject(f"/{key}"): value for key, value in named.items()})
