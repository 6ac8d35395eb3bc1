from collections import Counter
from datetime import date

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils.html import escape

from accounts.refusals import NotAllowed, Refused
from cases.letters.layout import lay_out
from cases.letters.rewording import catalog, entries
from cases.letters.wording import plain_text, sample, say
from cases.models import Mail
from cases.models.office import EditedWording, SettingsChange
from office.settings import stationery
from permits.deed import drafting
from tests.village import fresh

RECEIPT = "/settings/wording/receipt/"


def reword(village, kind, words):
    stationery.reword(catalog()[kind], words, actor=village.administrator)


def receipt(village):
    return village.file().case.letters.get(kind="receipt")


def test_every_default_passes_its_own_rule_and_can_be_previewed():
    kinds = Counter(kind for path in {entry.path for entry in catalog().values()} for kind in entries(path))
    assert [kind for kind, times in kinds.items() if times > 1] == []
    for entry in catalog().values():
        assert [part.key for part in entry.parts if entry.problem(part, part.default)] == [], entry.kind
        assert "{" not in plain_text(sample(entry, {}, today=date(2027, 3, 1)).blocks), entry.kind


def test_an_edit_reaches_new_letters_only_and_the_default_can_be_restored(village, administrator):
    before = receipt(village)
    administrator.open(RECEIPT).save(**{"opening-text": "Thanks! <b>Your</b> {application} came {received_on}."})
    assert "Thanks! &lt;b&gt;Your&lt;/b&gt; stormwater permit application came March 1, 2027." in receipt(village).html
    assert "Thanks!" not in fresh(before).html
    assert list(EditedWording.objects.get().parts) == ["opening-text"]

    administrator.open(RECEIPT, "restore/").save()
    assert "We received your stormwater permit application on March 1, 2027." in receipt(village).html
    history = administrator.open("/settings/history/?about=wording")
    assert "Restored the default wording of “Receipt”" in history and "Thanks! <b>Your</b>" in history


@pytest.mark.parametrize(
    ("kind", "part", "words", "cause"),
    [
        ("receipt", "opening-text", " ", "cannot be left out"),
        ("receipt", "due-callout", "The due date for our answer is soon.", "must keep {due_on}"),
        ("receipt", "wait-text", "Do not disturb the ground until you have a permit.", "must keep {§permit_first}"),
        ("receipt", "opening-text", "{application.__class__} {received_on}", "braces"),
        ("receipt", "opening-text", "{% debug %} {application} {received_on}", "braces"),
        ("receipt", "opening-text", "{{application}} {received_on}", "braces"),
        ("receipt", "opening-text", "{application} {received_on} {password}", "{password} is not"),
        ("receipt", "opening-text", "{application} {received_on} {§nothing}", "{§nothing} is not"),
        ("invitation", "title", "{inviter} {case} {link}", "{link} is not"),
        ("invoice", "title", "Invoice {number}\nBcc: x", "one line"),
        ("shared", "shared-appeal-text", "See {§appeal}.", "a right or a duty"),
    ],
)
def test_wording_cannot_run_code_or_drop_a_required_part(village, kind, part, words, cause):
    with pytest.raises(Refused) as refusal:
        reword(village, kind, {part: words})
    assert cause in refusal.value.message and refusal.value.field == part
    assert not EditedWording.objects.exists() and not SettingsChange.objects.exists()


def test_only_an_administrator_rewords(village):
    with pytest.raises(NotAllowed):
        stationery.reword(catalog()["receipt"], {}, actor=village.reviewer)


def test_a_borrowed_placeholder_that_is_missing_does_not_drop_its_block(village, django_assert_num_queries):
    reword(village, "message", {"who-text": "{sender} sent this {files}"})
    with django_assert_num_queries(1):
        text = say("message", case="SW-1", project="Barn", sender="Olive", text="Hello", files=None)
    assert plain_text(text.blocks) == "Olive sent this \n\nHello"


def test_the_appeal_notice_is_edited_once_for_every_decision(village):
    words = "If you think we are wrong, the Board of Appeals can hear you ({§appeal}). Call us to learn the time limit."
    reword(village, "shared", {"shared-appeal-text": words})
    permit = village.approve_permit(village.file())
    assert "the Board of Appeals can hear you (195-13C)" in permit.case.letters.get(kind="permit").html


def test_the_greeting_and_closing_are_edited_once_for_every_letter_and_email(village, administrator):
    edits = {"greeting-text": "Hello {name},", "closing-text": "With thanks,", "link_in_an_email-text": "Go to {link}"}
    administrator.open("/settings/wording/greetings/").save(**edits)

    letter = receipt(village)
    assert f"Hello {letter.case.owner.name}," in letter.html and "With thanks," in letter.html
    assert "Dear" not in letter.html and "Sincerely" not in letter.html
    assert letter.mail.get().body.startswith("Hello ") and "\nGo to http" in letter.mail.get().body


def test_the_password_reset_email_can_be_reworded(village, client):
    reword(village, "password_reset", {"otherwise-text": "Not you? Call the clerk."})
    client.post(reverse("account_reset_password"), {"email": village.reviewer.email})

    body = Mail.objects.get(to=village.reviewer.email).body
    assert "Not you? Call the clerk." in body and "/password/reset/key/" in body


def test_the_attorney_can_reword_the_agreements_terms(village):
    binding = "This binds the <Owner's> heirs and assigns."
    reword(village, "agreement_terms", {"runs_with_the_land-text": binding})

    assert f"<strong>Runs with the land.</strong> {escape(binding)}" in drafting.sample_html()
    with pytest.raises(Refused, match="must keep 30"):
        reword(village, "agreement_terms", {"changes-text": "We may change it under {§agreement_provisions}."})


def test_an_edit_that_no_longer_fits_its_default_gives_way_to_it(village, administrator):
    EditedWording.objects.create(kind="receipt", parts={"opening-text": "We have your {application}."})
    assert "We received your stormwater permit application on March 1, 2027." in receipt(village).html
    assert "Needs a look" in administrator.open("/settings/wording/")


def test_the_preview_follows_the_typing_names_problems_and_saves_nothing(administrator):
    page = administrator.open(RECEIPT)
    assert "{received_on}" in page and "prints 195-7A" in page
    typed = {"title": "Got your <i>{application}", "due-callout": "Soon."}
    html = page.autosave(**typed).json()["html"]
    assert "Got your &lt;i&gt;[application]" in html and "must keep {due_on}" in html
    without_scripts = page.send("preview", **typed)
    assert "Got your <i>[application]" in without_scripts and without_scripts.value("due-callout").strip() == "Soon."
    assert page.send(**typed).problems
    assert not EditedWording.objects.exists()


def test_a_decision_asks_for_the_edited_wording_once(village):
    with CaptureQueriesContext(connection) as made:
        lay_out(say("how_to_appeal", link=None, last_day=None), case=None, dated=village.now.date())
    assert sum("editedwording" in query["sql"] for query in made) == 1
