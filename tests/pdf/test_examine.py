import tracemalloc
from io import BytesIO

import pikepdf
import pytest
from pypdf.generic import ArrayObject, DecodedStreamObject, DictionaryObject, NameObject, TextStringObject

from benchmark.plans import annotated_plan
from cases.pdf.examine import Examination, examine
from tests.pdf.samples import blank, saved

UNREADABLE = Examination(pages=None, safe_to_show=False)
SCRIPT = {"/S": "/JavaScript", "/JS": "app.alert(1)"}
LINK = {"/S": "/URI", "/URI": "https://plans.example/"}


def as_pdf(value):
    if isinstance(value, dict):
        return DictionaryObject({NameObject(key): as_pdf(item) for key, item in value.items()})
    if isinstance(value, list):
        return ArrayObject(map(as_pdf, value))
    return NameObject(value) if value.startswith("/") else TextStringObject(value)


def plan_with(*, catalog=None, page=None):
    writer = blank(2)
    writer.root_object.update(as_pdf(catalog or {}))
    writer.pages[1].update(as_pdf(page or {}))
    return saved(writer)


def test_a_plan_with_an_ordinary_link_is_counted_safe_and_rewound():
    file = plan_with(page={"/Annots": [{"/Subtype": "/Link", "/A": LINK}]})
    file.read()

    assert examine(file) == Examination(pages=2, safe_to_show=True)
    assert file.tell() == 0


@pytest.mark.parametrize(
    "where",
    [
        {"catalog": {"/OpenAction": SCRIPT}},
        {"catalog": {"/Names": {"/JavaScript": {"/Names": ["start", SCRIPT]}}}},
        {"catalog": {"/AcroForm": {"/Fields": [{"/Kids": [{"/AA": {"/K": SCRIPT}}]}]}}},
        {"catalog": {"/AcroForm": {"/XFA": []}}},
        {"catalog": {"/Outlines": {"/First": {"/A": SCRIPT}}}},
        {"page": {"/AA": {"/O": SCRIPT}}},
        {"page": {"/Annots": [{"/A": {"/S": "/Launch", "/F": "notes.txt"}}]}},
        {"page": {"/Annots": [{"/A": LINK | {"/Next": [SCRIPT]}}]}},
        {"page": {"/Annots": [{"/A": LINK | {"/URI": "JavaScript:void(0)"}}]}},
    ],
)
def test_a_pdf_that_runs_anything_is_not_safe(where):
    assert examine(plan_with(**where)) == Examination(pages=2, safe_to_show=False)


@pytest.mark.parametrize(
    "content",
    [b"", b"%PDF-1.7\nnonsense", saved(blank()).getvalue()[:200], b"<html>" + saved(blank()).getvalue()],
    ids=["empty", "nonsense", "cut short", "another type in front"],
)
def test_a_damaged_file_is_unreadable(content):
    assert examine(BytesIO(content)) == UNREADABLE


@pytest.mark.parametrize(("password", "expected"), [("secret", UNREADABLE), ("", Examination(3, safe_to_show=True))])
def test_only_a_password_to_open_makes_a_pdf_unreadable(password, expected):
    writer = blank(3)
    writer.encrypt(user_password=password, owner_password="engineer", algorithm="RC4-128")

    assert examine(saved(writer)) == expected


def test_an_autocad_plan_with_30_000_annotations_opens(monkeypatch):
    monkeypatch.setattr("cases.pdf.examine.SECONDS_ALLOWED", 600)  # The benchmark times it.

    assert examine(annotated_plan()) == Examination(pages=60, safe_to_show=True)


def test_objects_that_unpack_past_the_limit_are_not_taken_for_harmless():
    with pikepdf.open(saved(blank())) as pdf:
        # Far enough from the catalog and the page to be packed apart from them.
        pdf.pages[0].Annots = [pdf.make_indirect(pikepdf.Dictionary(T="")) for _ in range(300)]
        pdf.pages[0].Annots[150].T = " " * 9_000_000
        pdf.save(file := BytesIO(), object_stream_mode=pikepdf.ObjectStreamMode.generate)

    assert not examine(file).safe_to_show


def test_objects_too_large_to_unpack_in_the_server_are_examined_apart_within_a_cap(monkeypatch):
    with pikepdf.open(saved(blank())) as pdf:
        pdf.pages[0].Annots = [pdf.make_indirect(pikepdf.Dictionary(T=" " * 1_000_000))]
        pdf.save(file := BytesIO(), object_stream_mode=pikepdf.ObjectStreamMode.generate)

    assert examine(file) == Examination(pages=1, safe_to_show=True)
    monkeypatch.setattr("cases.child_process.MOST_MB", 0)
    assert not examine(file).safe_to_show


@pytest.mark.parametrize(("packing", "pages"), [("disable", 1), ("generate", None)])
def test_lzw_is_let_through_only_where_it_cannot_hold_objects(packing, pages):
    with pikepdf.open(saved(blank())) as pdf:
        pdf.pages[0].Contents = pdf.make_stream(b"\x80\x40\x40", Filter=pikepdf.Name.LZWDecode)
        pdf.save(
            file := BytesIO(), compress_streams=False, object_stream_mode=getattr(pikepdf.ObjectStreamMode, packing)
        )

    assert examine(file).pages == pages


def test_a_check_that_runs_out_of_time_is_not_safe(monkeypatch):
    monkeypatch.setattr("cases.pdf.examine.SECONDS_ALLOWED", -1)

    assert examine(saved(blank())) == UNREADABLE


@pytest.mark.parametrize(
    ("ending", "expected"), [(b"", Examination(6, safe_to_show=True)), (b"startxref\n17\n%%EOF\n", UNREADABLE)]
)
def test_a_large_file_is_not_read_into_memory_even_to_repair_it(tmp_path, ending, expected):
    writer = blank(6)
    for page in writer.pages:
        drawn = DecodedStreamObject()
        drawn.set_data(b" " * 10_000_000)
        page.replace_contents(drawn)

    with (tmp_path / "plan.pdf").open("w+b") as file:
        writer.write(file)
        file.write(ending)
        tracemalloc.start()
        found = examine(file)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()

    assert found == expected
    assert peak < 5_000_000
