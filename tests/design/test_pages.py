"""Entering a summary without scripts."""

import pytest
from django.test import Client
from django.urls import reverse

from portal.design.topics import TOPICS
from reviews.design import record
from tests.design.designs import filed_with, peaks, two_points, with_pond
from tests.reviews.support import approve, printed

pytestmark = pytest.mark.usefixtures("village")
PEAKS = "/design-check/peak-flows/"
ROW = {"peaks-0-point": "Creek", "peaks-0-before_1": "4", "peaks-0-after_1": "4.25"}


def text(response):
    assert response.status_code == 200
    return response.content.decode()


def test_a_visitor_checks_a_design_that_nobody_else_sees_and_can_clear_it(client):
    summary = text(client.post(PEAKS, {**ROW, "done": ""}, follow=True))

    assert "Required: At most 4 cfs. Given: 4.25 cfs." in summary
    assert "1-year, 4 before and 4.25 after, too high" in summary
    assert "Creek" not in text(Client().get("/design-check/"))
    assert "Creek" not in text(client.post("/design-check/clear/", follow=True))


def test_a_page_answers_in_the_background_at_the_row_that_was_typed(client):
    typed = {**ROW, "peaks-1-point": "", "peaks-2-point": "Ditch", "peaks-2-after_1": "abc"}
    found = client.post(PEAKS, typed, headers={"X-Requested-With": "fetch"}).json()

    assert "Does not meet" in found["answers"]["peaks"]
    assert list(found["errors"]) == ["peaks-2-after_1"]


def test_nothing_typed_or_pasted_is_lost_to_an_error(client):
    shown = text(client.post(PEAKS, {**ROW, "peaks-0-after_2": "1,5", "done": ""}, follow=True))
    assert 'value="1,5"' in shown and 'value="4.25"' in shown and "could be read two ways" in shown
    assert "Correct them under Peak flows" in text(client.get("/design-check/"))

    too_wide = "Ditch" + "\t1" * 12
    shown = text(client.post(PEAKS, {**ROW, "peaks-paste": too_wide}))
    assert too_wide in shown and "Row 1 has 13 cells" in shown


def test_what_was_typed_survives_an_expired_sign_in(village, client):
    url = reverse("design_topic", args=[village.draft().pk, "peak-flows"])
    client.post(url, ROW)
    client.force_login(village.owner)
    assert 'value="4.25"' in text(client.get(url))


def test_public_figures_can_be_copied_into_an_application(village, client):
    pasted = client.post(PEAKS, {"peaks-paste": "Creek\t4\t5\t6\t7\t3\t4\t5\t8\nTotal\t4"}, follow=True)
    assert "Left out as a title, heading or total: “Total”." in text(pasted)
    client.force_login(village.owner)
    draft = village.draft()
    client.post(reverse("design_copy", args=[draft.pk]))

    assert [check.given for check in record.filed(village.submit(draft)).checks if check.misses] == ["8 cfs"]


def test_every_topic_opens_with_figures_in_it(village, client):
    filed = filed_with(village, two_points(**with_pond(top_cu_ft=60_000, to="South ditch")))
    client.force_login(village.reviewer)
    shown = {key: text(client.get(reverse("design_topic", args=[filed.pk, key]))) for key in TOPICS}

    assert 'value="South ditch"' in shown["infiltration"]
    assert "Overtops its table" in shown["ponds"]
    assert client.get(reverse("design_topic", args=[filed.pk, "weather"])).status_code == 404


def test_a_name_stays_text_in_pages_charts_and_the_letter(village, client):
    name = '<b>&"{x}'
    filed = filed_with(village, {"peaks": [peaks(name, (1, 1, 1, 1), (2, 2, 2, 2))], **with_pond(to=name)})
    client.force_login(village.reviewer)
    for url in (reverse("design", args=[filed.pk]), reverse("design_topic", args=[filed.pk, "ponds"])):
        assert "<b>" not in text(client.get(url))
    assert f"{name}: peak flow" in printed(approve(village, filed))
