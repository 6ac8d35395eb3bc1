"""Makes a copy of an upload that looks the same and is safe to bind into a PDF of ours."""

from contextlib import ExitStack
from typing import IO, BinaryIO, cast

from pikepdf import Dictionary, Name, Object, Page, sanitize

from cases.pdf import annotations
from cases.pdf.fields import draw_answers
from cases.pdf.opening import Source, upload
from cases.pdf.sheets import as_form
from cases.pdf.signatures import unsign


def copy_for_binding(source: Source, target: IO[bytes], *, flat: bool) -> None:
    """The copy has no lock, script or signature. Writing it out brings any damage to light, as `Unreadable`.

    Each page draws one form, its `content_of`, which if `flat` takes in the page's annotations too.
    """
    with upload(source) as pdf, ExitStack() as until_saved:
        unsign(pdf)
        sanitize.remove_javascript(pdf)
        sanitize.remove_external_access(pdf)
        sanitize.remove_multimedia(pdf)
        draw_answers(pdf, until_saved)
        for page in pdf.pages:
            form = as_form(pdf, page)
            if flat:
                form = annotations.flatten(pdf, page, form)
            page.obj.Resources = Dictionary(XObject=Dictionary(Filed=form))
            page.obj.Contents = pdf.make_stream(b"/Filed Do")
            for each in annotations.annotations_of(page):
                if "/StructParent" in each:  # A number in the upload's own tags, which stay behind.
                    del each.StructParent
        if flat and "/AcroForm" in pdf.Root:
            del pdf.Root.AcroForm
        pdf.save(cast(BinaryIO, target), fix_metadata_version=False)


def content_of(page: Page) -> Object:
    return page.obj.Resources.XObject.Filed


def is_scan(page: Page) -> bool:
    resources = content_of(page).get("/Resources")
    return not (isinstance(resources, Dictionary) and Name.Font in resources)
