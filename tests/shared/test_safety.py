"""Headers, uploads, and text that must stay text."""

from urllib.parse import unquote

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import HttpResponse
from pypdf.generic import DictionaryObject, NameObject, TextStringObject

from cases.models import Document, Office
from portal.shared.middleware import POLICY
from tests.pdf import samples
from tests.shared.visitor import Visitor, pdf
from tests.shared.walking import breaches_of_policy


def test_every_kind_of_answer_carries_the_security_headers(village, owner):
    for path in ("/", "/accounts/login/", "/no-such-page/", "/settings/", "/api/v1/openapi.json"):
        headers = owner.client.get(path).headers
        assert "default-src 'none'" in headers["Content-Security-Policy"]
        assert "unsafe" not in headers["Content-Security-Policy"]
        assert (headers["X-Frame-Options"], headers["X-Content-Type-Options"]) == ("DENY", "nosniff")
        assert headers["Referrer-Policy"] == "same-origin" and "private" in headers["Cache-Control"]


def test_errors_redirects_and_static_files_carry_the_policy_too(village, owner, client, monkeypatch):
    owner.client.raise_request_exception = False
    answers = [
        owner.client.get("/static/shared/forms.js"),
        owner.client.get("/static/icon.svg"),
        owner.client.get("/fees"),
        client.get("/my-cases/"),
        client.post("/accounts/login/", {"login": "a" * 3_000_000}),
        client.get("/api/v1/cases"),
        owner.client.post("/apply/"),
        owner.client.get("/static/missing.js"),
        client.get("/api/v1/screen"),
    ]
    monkeypatch.setattr("cases.fees.rates_on", lambda day: 1 / 0)
    answers.append(owner.client.get("/fees/"))
    assert [each.status_code for each in answers] == [200, 200, 301, 302, 400, 401, 403, 404, 405, 500]
    assert [breach for each in answers for breach in breaches_of_policy(each)] == []


@pytest.mark.parametrize(
    "tag", ['<p style="x">', "<script>", '<a onclick="x">', "<style>", '<img src="//x">', '<a href="javascript:x">']
)
def test_the_walk_would_notice_what_the_policy_blocks(tag):
    headers = {"Content-Security-Policy": POLICY, "X-Content-Type-Options": "nosniff"}
    assert list(breaches_of_policy(HttpResponse(tag, headers=headers))) == [f"has {tag}"]


def test_the_demos_pages_do_nothing_in_a_real_office(village, client):
    for path in ("/demo/", "/demo/as/administrator/", "/demo/today/", "/demo/mail/"):
        assert client.get(path).status_code == client.post(path, {"date": "2030-01-01"}).status_code == 404
    assert Office.load().demo_days_ahead == 0 and "_auth_user_id" not in client.session


def upload(visitor, file):
    visitor.open("/apply/")
    return visitor.in_background("/uploads/", {"file": file, "field": "documents"})


def _scripted_pdf():
    writer = samples.blank()
    script = {NameObject("/S"): NameObject("/JavaScript"), NameObject("/JS"): TextStringObject("app.alert(1)")}
    writer.root_object[NameObject("/OpenAction")] = DictionaryObject(script)
    return samples.saved(writer).read()


def test_a_file_that_could_run_is_only_ever_a_download(village, owner):
    page = b"<html><script>alert(1)</script></html>"
    svg = b'<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>'
    files = {"a.html": page, "a.svg": svg, "a.pdf": _scripted_pdf(), "page.pdf": page, "b.pdf": page + b"%PDF-1.4"}
    for name, content in files.items():
        pk = upload(owner, SimpleUploadedFile(name, content, "text/html")).json()["id"]
        got = owner.open(f"/documents/{pk}/")
        assert got.body == content and got.response["Content-Type"] == "application/octet-stream"
        assert got.response["Content-Disposition"].startswith("attachment")
        assert "sandbox" in got.response["Content-Security-Policy"]
    plain = owner.open(f"/documents/{upload(owner, pdf()).json()['id']}/").response
    assert plain["Content-Type"] == "application/pdf" and plain["Content-Disposition"].startswith("inline")


def test_each_file_downloads_intact_under_its_name(village, owner, reviewer):
    names = ["Plan (1).pdf", "Peña #2, rev. B.PDF", "n" * 196 + ".pdf", "plan.pdf", "plan.pdf", "50% R&D; final.pdf"]
    draft = village.draft()
    files = [pdf(name, pages) for pages, name in enumerate(names, 1)]
    owner.open(draft, "steps/documents/").save(documents_other_files=files).save(signer="Olive Owner")
    for pages, name in enumerate(names, 1):
        got = reviewer.open(draft.case.documents.get(name=name, pages=pages))
        assert got.body == pdf(name, pages).read()
        assert name in unquote(got.response["Content-Disposition"])


def test_an_empty_or_missing_file_is_refused_by_name_and_the_others_stay(village, owner):
    assert "No file arrived" in upload(owner, "").json()["error"]
    files = [SimpleUploadedFile("blank.pdf", b""), pdf("good.pdf")]
    page = owner.open(village.draft(), "steps/documents/").send(documents_other_files=files)
    assert "blank.pdf is empty" in page.problems and "good.pdf" in owner.open(page.path)


def test_sending_a_steps_files_twice_attaches_them_once(village, owner):
    page = owner.open(village.draft(), "steps/documents/")
    for _ in range(2):
        page.save(documents_other_files=pdf("survey.pdf"))
    assert len(owner.open(page.path).form.values["documents_other"]) == 1


def test_nobody_attaches_anothers_upload(village, owner):
    theirs = village.upload("theirs.pdf", by=village.user("Sam Stranger"))
    page = owner.open(village.draft(), "steps/documents/")
    owner.client.post(page.path, {**page.filled(), "documents_other": [theirs.pk, "x", "9" * 30]})
    assert "theirs.pdf" not in owner.open(page.path) and Document.objects.get(pk=theirs.pk).case is None


def test_markup_typed_by_anyone_stays_text(village, reviewer):
    mark = '<img src=x>"{{ 7|add:7 }}'
    user = village.user(f"Mal {mark}")
    person = {"name": mark, "address": mark, "phone": mark}
    application = village.file(by=user, title=mark, description=mark, address=mark, owner=person, contractor=person)
    mal, case = Visitor(user), application.case
    mal.open(case, "message/").save(text=mark, documents_files=pdf("<img src=x>.pdf"))
    pages = [reviewer.open("/"), (preview := reviewer.open(application, "ask/").preview(items=mark)), preview.save()]
    pages += [reviewer.open(application, rest) for rest in ("comments/", "versions/1/", "answer/")]
    pages += [mal.open(application, rest) for rest in ("", "answer/", "steps/site/")]
    pages += [mal.open(case, rest) for rest in ("", "people/", "documents/")]
    for page in (*pages, mal.open("/my-cases/"), reviewer.open("/office/cases/"), mal.open(case.letters.last())):
        assert mark in page and b"<img src=x" not in page.body, page


@pytest.mark.parametrize("path", ["/documents/{}/", "/applications/{}/", "/letters/{}/", "/settings/contacts/{}/"])
def test_a_number_that_names_nothing_is_not_found(clerk, path):
    assert clerk.open(path.format("9" * 30)).status == clerk.open(path.format(0)).status == 404


def test_too_much_text_gets_a_page_that_names_the_limit(village, owner):
    page = owner.open(village.file().case, "message/")
    long = page.send(text="x" * 20_001)
    assert "20000 characters" in long.problems.replace(",", "") and len(long.value("text")) == 20_001
    assert "A form can hold" in page.send(text="x" * 3_000_000)


def test_a_nul_in_an_address_never_reaches_a_view(clerk):
    assert clerk.open("/practices/a%00/").response.wsgi_request.resolver_match is None
    assert clerk.open("/office/cases/?q=a%00b").response.wsgi_request.GET["q"] == "a b"


def test_a_web_address_must_fit_its_limit_with_the_scheme_that_is_added(administrator):
    assert "counting https://" in administrator.open("/settings/office/").send(public_url="a" * 200).problems
