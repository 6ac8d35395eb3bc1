import gzip

from django.conf import settings

from tests.shared.visitor import Visitor

GZIP = {"Accept-Encoding": "gzip, br"}
STYLES = "vendor/bootstrap/bootstrap.min.css"


def test_a_stylesheet_is_gzipped_only_for_a_browser_that_takes_it(client):
    original = (settings.STATIC_DIR / STYLES).read_bytes()
    packed, plain = client.get(f"/static/{STYLES}", headers=GZIP), client.get(f"/static/{STYLES}")
    assert gzip.decompress(packed.content) == plain.getvalue() == original
    assert int(packed["Content-Length"]) == len(packed.content) < len(original) / 5
    assert packed["Content-Type"].startswith("text/css") and packed["Vary"] == plain["Vary"] == "Accept-Encoding"
    assert client.get(f"/static/{STYLES}", headers={**GZIP, "If-None-Match": packed["ETag"]}).status_code == 304


def test_a_page_is_gzipped_to_a_length_that_varies(village, client):
    answers = [client.get("/fees/", headers=GZIP) for _ in range(8)]
    assert gzip.decompress(answers[0].content) == Visitor(None).open("/fees/").body
    assert len({len(each.content) for each in answers}) > 1


def test_a_download_is_sent_as_it_is(village, client):
    client.force_login(village.clerk)
    answer = client.get("/office/assurances/?as=csv", headers=GZIP)
    assert not answer.has_header("Content-Encoding") and int(answer["Content-Length"]) == len(answer.getvalue())
