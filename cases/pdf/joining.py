"""Joins PDFs, keeping our tags for screen readers and an upload's seals, fields and layers."""

from collections.abc import Callable
from contextlib import ExitStack
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, BinaryIO, Self, cast

from pikepdf import Array, Dictionary, Job, Matrix, Name, NumberTree, Object, OutlineItem, Page, Pdf, String

from cases.pdf import annotations, uploads
from cases.pdf.opening import Source, Unreadable, expecting_damage, open_pdf
from cases.pdf.sheets import Frame, as_form, draw


class Joined:
    """One tagged PDF, for a `with` block. It says that it is PDF/UA-1 only while `conforms`, which an upload ends.

    An upload's content stays on disk until it is saved, and then passes through memory a stream at a time.
    """

    def __init__(self, title: str) -> None:
        self.title, self.conforms = title, True
        self._open = ExitStack()
        self._pdf = self._open.enter_context(Pdf.new())
        self._marked: list[Object] = []  # For each page, the element that each piece of its content belongs to.
        self._bookmarks: list[OutlineItem] = []
        self._root = self._pdf.make_indirect(Dictionary(Type=Name.StructTreeRoot))
        self._root.K = self._document = self._element(Name.Document, self._root)
        self._pdf.Root.ViewerPreferences = Dictionary(DisplayDocTitle=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._open.close()

    def __len__(self) -> int:
        return len(self._marked)

    def add(self, ours: Source) -> None:
        """A PDF that `render_pdf` made."""
        source, first = self._open.enter_context(open_pdf(ours)), len(self)
        for page in source.pages:
            self._pdf.pages.append(page)
        self._register()
        if (tree := source.Root.get("/StructTreeRoot")) is None:
            self.conforms = False
            return
        part = tree.K[0]
        del part.P  # Or the copy would take the old root along.
        part = self._pdf.copy_foreign(part)
        part.S, part.P = Name.Part, self._document
        _make_ids_unique(part, f"{first}:")
        self._document.K.append(part)
        elements = NumberTree(tree.ParentTree)
        for marked, page in zip(self._marked[first:], source.pages, strict=True):
            marked.extend([self._pdf.copy_foreign(each) for each in elements[int(page.obj.StructParents)]])

    def take_in(self, source: Source, *, flat: bool = False) -> Pdf:
        """An upload's working copy, for `add_foreign`, after which `source` may be closed. May be `Unreadable`."""
        copy = Path(self._open.enter_context(TemporaryDirectory())) / "copy.pdf"
        with copy.open("wb") as file:
            uploads.copy_for_binding(source, file, flat=flat)
        # From a PDF that `Pdf.open` gave, pikepdf would copy every stream into memory at once.
        job = Job(["qpdf", "--no-warn", str(copy), "never-written.pdf"])
        with expecting_damage(), Pdf.new() as trial:
            taken = self._open.enter_context(job.create_pdf())
            trial.add_pages_from(taken, outlines="ignore")  # Damaged fields or layers show only here.
        return taken

    def add_foreign(self, taken: Pdf, title: str) -> None:
        """An upload's pages, whose words are read in the order they were drawn."""
        self._pdf.add_pages_from(taken, outlines="ignore")
        first = len(self)
        self._register()
        self.conforms = False
        for index in range(first, len(self)):
            page = self._pdf.pages[index]
            is_scan = uploads.is_scan(page)
            element = self._element(Name.Figure if is_scan else Name.P, self._document)
            element["/Alt" if is_scan else "/T"] = f"{title}, page {index - first + 1}"
            self._document.K.append(element)
            page.obj.Contents = self._pdf.make_stream(b"")
            draw(self._pdf, page, uploads.content_of(page), Matrix(), mark=self._mark(index, element))

    def add_blank(self) -> None:
        self._pdf.add_blank_page(page_size=Frame.of(self._pdf.pages[-1]).size)
        self._register()

    def draw_foreign(
        self, source: Source, title: str, *, first: int, count: int, fit: Callable[[Frame], Matrix]
    ) -> None:
        """An upload's `count` pages, one on each of ours from `first` on, to be read after that page's own words."""
        # They come in as pages, which brings their layers along, and leave again.
        self._pdf.add_pages_from(self.take_in(source, flat=True), outlines="ignore")
        sheets, part = list(self._pdf.pages[len(self) :]), self._document.K[-1]
        del self._pdf.pages[len(self) :]
        if len(sheets) != count:
            raise Unreadable("is damaged")
        for index, sheet in enumerate(sheets, first):
            page, placement, element = self._pdf.pages[index], fit(Frame.of(sheet)), self._element(Name.Figure, part)
            element.Alt = f"{title}, sheet {index - first + 1}"
            children = list(part.K)
            last = max(place for place, each in enumerate(children) if each.Pg.objgen == page.obj.objgen)
            part.K = Array([*children[: last + 1], element, *children[last + 1 :]])
            draw(self._pdf, page, uploads.content_of(sheet), placement, mark=self._mark(index, element))
            if notes := annotations.annotations_of(sheet):
                with expecting_damage():
                    for each in notes:
                        annotations.move(each, placement)
                page.obj.Annots = Array(notes)

    def footers(self, strips: Source) -> None:
        """Each page of `strips` goes at the foot of the page of the same number. A screen reader passes over it."""
        source = self._open.enter_context(open_pdf(strips))
        for page, strip in zip(self._pdf.pages, source.pages, strict=False):
            frame = Frame.of(page)
            centered = Matrix().translated((frame.size[0] - Frame.of(strip).size[0]) / 2, 0)
            draw(self._pdf, page, self._pdf.copy_foreign(as_form(source, strip)), centered @ frame.as_shown)

    def bookmark(self, title: str, index: int, *, under: bool = False) -> None:
        """If `under`, it goes beneath the last one that was not."""
        (self._bookmarks[-1].children if under else self._bookmarks).append(OutlineItem(title, index))

    def prefer(self, **preferences: str) -> None:
        """How a viewer should show or print it, in PDF names."""
        for key, value in preferences.items():
            self._pdf.Root.ViewerPreferences[f"/{key}"] = Name(value)

    def save(self, target: IO[bytes]) -> None:
        pdf, parents = self._pdf, NumberTree.new(self._pdf)
        for key, marked in enumerate(self._marked):
            parents[key] = marked
        self._root.ParentTree = parents.obj
        pdf.Root.StructTreeRoot, pdf.Root.MarkInfo, pdf.Root.Lang = self._root, Dictionary(Marked=True), "en-US"
        with pdf.open_metadata(set_pikepdf_as_editor=False) as metadata:
            metadata["dc:title"] = self.title
            if self.conforms:
                metadata["pdfuaid:part"] = "1"
        if self._bookmarks:
            with pdf.open_outline() as outline:
                outline.root[:] = self._bookmarks
            pdf.Root.PageMode = Name.UseOutlines
        pdf.save(cast(BinaryIO, target), min_version="1.7", deterministic_id=True)

    def finish(self) -> bytes:
        self.save(whole := BytesIO())
        return whole.getvalue()

    def _register(self) -> None:
        """The pages that were just added."""
        for page in self._pdf.pages[len(self) :]:
            page.obj.StructParents, page.obj.Tabs = len(self), Name.S
            self._marked.append(self._pdf.make_indirect(Array()))

    def _element(self, tag: Name, parent: Object) -> Any:
        return self._pdf.make_indirect(Dictionary(Type=Name.StructElem, S=tag, P=parent, K=Array()))

    def _mark(self, index: int, element: Object) -> str:
        """Ties `element` to the next piece of the page's content, and gives the operator that opens that piece."""
        page: Page = self._pdf.pages[index]
        marked = self._marked[index]
        element.Pg, element.K = page.obj, len(marked)
        marked.append(element)
        return f"{element.S} <</MCID {len(marked) - 1}>> BDC"


def _make_ids_unique(element: Object, prefix: str) -> None:
    """A table's cells name their headers by ID, and every PDF numbers those from the same start."""
    if "/ID" in element:
        element.ID = prefix + str(element.ID)
    if "/A" in element and "/Headers" in element.A:
        element.A.Headers = Array([String(prefix + str(each)) for each in element.A.Headers])
    for child in element.K:
        if isinstance(child, Dictionary) and "/K" in child:
            _make_ids_unique(child, prefix)
