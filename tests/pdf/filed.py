"""Plans with things that lie outside a page's content, and pictures of pages as Chrome's PDF viewer draws them."""

from io import BytesIO

import numpy as np
import pypdfium2
from pikepdf import Dictionary, Encryption, Name, Pdf, String

BOX = [150, 200, 350, 320]  # Clear of the stamp and the page number, however the page is turned.


def picture(pdf, index=0, scale=1):
    with pypdfium2.PdfDocument(pdf) as document:
        document.init_forms()
        return document[index].render(scale=scale).to_pil().convert("RGB")


def unlike(one, other):
    """The share of the two pictures' ink that only one of them has."""
    one, other = (np.asarray(each, dtype=int) for each in (one, other))
    inked = (one.min(axis=2) < 200) | (other.min(axis=2) < 200)
    return (abs(one - other).max(axis=2) > 110).sum() / inked.sum()


def plan(*features, password=None):
    with Pdf.new() as pdf:
        page = pdf.add_blank_page(page_size=(612, 792))
        page.Contents = pdf.make_stream(b"0 0.5 0 rg 150 400 m 300 400 l 150 480 l f")
        for feature in features:
            feature(pdf, page)
        lock = None if password is None else Encryption(user=password, owner="engineer")
        pdf.save(file := BytesIO(), encryption=lock)
    return file.getvalue()


def _look(pdf, color=b"0 0 1"):
    drawing = color + b" rg 0 0 m 50 0 l 0 30 l f"
    return pdf.make_stream(drawing, Type=Name.XObject, Subtype=Name.Form, BBox=[0, 0, 50, 30])


def _annotate(pdf, page, **entries):
    note = pdf.make_indirect(Dictionary(**{"Type": Name.Annot, "Rect": BOX, "F": 4, "P": page.obj, **entries}))
    page.Annots = [*page.get("/Annots", []), note]
    return note


def _field(pdf, page, **entries):
    font = Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Helvetica, Encoding=Name.WinAnsiEncoding)
    field = _annotate(pdf, page, Subtype=Name.Widget, T="Field", **entries)
    pdf.Root.AcroForm = Dictionary(Fields=[field], DR=Dictionary(Font=Dictionary(Helv=pdf.make_indirect(font))))
    return field


def _layer_off(pdf):
    layer = pdf.make_indirect(Dictionary(Type=Name.OCG, Name="Old grading"))
    pdf.Root.OCProperties = Dictionary(OCGs=[layer], D=Dictionary(OFF=[layer]))
    return layer


def seal(pdf, page):
    _annotate(pdf, page, Subtype=Name.Stamp, AP=Dictionary(N=_look(pdf)))


def seal_not_marked_for_printing(pdf, page):
    _annotate(pdf, page, Subtype=Name.Stamp, AP=Dictionary(N=_look(pdf)), F=0)


def hidden_seal(pdf, page):
    _annotate(pdf, page, Subtype=Name.Stamp, AP=Dictionary(N=_look(pdf)), F=2)


def highlight_with_no_picture(pdf, page):
    _annotate(pdf, page, Subtype=Name.Highlight, C=[1, 0, 0], QuadPoints=[150, 320, 350, 320, 150, 200, 350, 200])


def ticked_box(pdf, page):
    looks = Dictionary(Yes=_look(pdf), Off=_look(pdf, b"1 1 1"))
    _field(pdf, page, FT=Name.Btn, V=Name.Yes, AS=Name.Yes, AP=Dictionary(N=looks))


def answer(pdf, page):
    _field(pdf, page, FT=Name.Tx, V="E-12345", DA="/Helv 40 Tf 0 g", AP=Dictionary(N=_look(pdf)))


def answer_with_no_picture(pdf, page):
    _field(pdf, page, FT=Name.Tx, V="E-12345", DA="/Helv 40 Tf 0 g")
    pdf.Root.AcroForm.NeedAppearances = True


def long_answer_with_no_picture(pdf, page):
    _field(pdf, page, FT=Name.Tx, V="Surveyed by\rLinh Nguyễn\rE-12345", DA="/Helv 10 Tf 0 g", Ff=4096)
    pdf.Root.AcroForm.NeedAppearances = True


def signature(pdf, page):
    """It has a signature's parts, and no real certificate."""
    value = pdf.make_indirect(Dictionary(Type=Name.Sig, ByteRange=[0, 1, 2, 3], Contents=String(b"0" * 64)))
    _field(pdf, page, FT=Name.Sig, V=value, AP=Dictionary(N=_look(pdf)))
    pdf.Root.AcroForm.SigFlags, pdf.Root.Perms = 3, Dictionary(DocMDP=value)


def layer_switched_off(pdf, page):
    page.Resources = Dictionary(Properties=Dictionary(Old=_layer_off(pdf)))
    page.contents_add(pdf.make_stream(b"\n/OC /Old BDC 1 0 0 rg 150 200 200 120 re f EMC"))


def seal_on_a_layer_switched_off(pdf, page):
    _annotate(pdf, page, Subtype=Name.Stamp, AP=Dictionary(N=_look(pdf)), OC=_layer_off(pdf))


def turned_and_cropped(pdf, page):
    page.contents_add(pdf.make_stream(b"\n0 0 60 792 re f"))  # Cropped away.
    page.Rotate, page.CropBox, page.TrimBox = 90, [70, 40, 600, 780], [200, 200, 300, 300]


def script(pdf, page):
    action = Dictionary(S=Name.JavaScript, JS="app.alert(1)")
    pdf.Root.OpenAction, page.AA = action, Dictionary(O=action)
    _annotate(pdf, page, Subtype=Name.Link, Border=[0, 0, 0], A=Dictionary(S=Name.Launch, F="notes.txt"))
