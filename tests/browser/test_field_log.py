"""The inspection form on a phone with little or no signal. The page's clock is moved, so no timeout is waited out."""

import hashlib
import json
import random
import re
import time
from datetime import date
from io import BytesIO

import pillow_heif
import pytest
from PIL import Image
from playwright.sync_api import expect

from cases.clock import day_of
from cases.files import StoreUnavailable
from permits.models.construction import Inspection
from portal.construction import inspections
from tests.browser.conftest import PATIENCE_MS
from tests.browser.pages import check_accessible, follow, press, see
from tests.browser.test_construction import fill_in
from tests.construction.steps import go, working

DAY_MS = 24 * 60 * 60 * 1000
COUNT_KEPT = """async () => {
  const db = await new Promise((done) => (indexedDB.open("inspections").onsuccess = (e) => done(e.target.result)));
  const count = (name) => new Promise((done) => {
    db.transaction(name).objectStore(name).count().onsuccess = (e) => done(e.target.result);
  });
  return [await count("entries"), await count("photos"), (await caches.keys()).length];
}"""


@pytest.fixture
def permit(village, browser_errors):
    permit = working(village)
    go(village, 3, 15)
    yield permit
    # A copy that is being fetched as its user signs out gets 401.
    browser_errors[:] = [each for each in browser_errors if not re.search("net::ERR_|status of (401|503)", each)]


@pytest.fixture
def phone(village, permit, visit):
    """At the form, with its copies kept."""
    page = visit(village.site_inspector, "/fees/", phone=True)
    page.clock.install()
    page.goto(f"/inspect/{permit.case.number}/")
    page.wait_for_selector("[data-works-offline]")
    return page


def expect_kept(page, counts):
    """Entries, sets of photos and caches. The scripts write and erase them in their own time."""
    give_up = time.monotonic() + PATIENCE_MS / 1000
    while (found := page.evaluate(COUNT_KEPT)) != counts and time.monotonic() < give_up:
        page.wait_for_timeout(100)
    assert found == counts


def from_a_camera():
    """12 megapixels each. The HEIC is blank and padded to size, since encoding a busy one takes many seconds."""
    size, jpeg, heic = (4032, 3024), BytesIO(), BytesIO()
    grain = Image.frombytes("RGB", (1008, 756), random.Random(1).randbytes(1008 * 756 * 3))
    grain.resize(size).save(jpeg, "JPEG", quality=80)
    pillow_heif.from_pillow(Image.new("RGB", size, "green")).save(heic, enc_params={"preset": "ultrafast"})
    padding = random.Random(2).randbytes(2_000_000)
    free_box = (len(padding) + 8).to_bytes(4) + b"free" + padding
    return [
        {"name": "inlet.jpg", "mimeType": "image/jpeg", "buffer": jpeg.getvalue()},
        {"name": "ditch.heic", "mimeType": "image/heic", "buffer": heic.getvalue() + free_box},
    ]


def test_full_size_photos_go_over_a_weak_signal_however_long_it_takes(village, permit, visit):
    page = visit(village.site_inspector, "/fees/", phone=True, service_workers="block")
    page.clock.install()
    page.add_init_script("""
      const send = XMLHttpRequest.prototype.send;
      window.uploads = [];
      XMLHttpRequest.prototype.send = function (body) {
        const upload = { name: body.get("file")?.name, percent: 0 };
        uploads.push(upload);
        this.upload.addEventListener("progress", (event) => (upload.percent = (100 * event.loaded) / event.total));
        this.addEventListener("abort", () => (upload.abandoned = true));
        send.call(this, body);
      };""")
    page.goto(f"/inspect/{permit.case.number}/")
    fill_in(page)
    press(page, "Remove fence")
    photos = from_a_camera()
    assert sum(len(each["buffer"]) for each in photos) > 5_000_000
    page.get_by_label("Photos").set_input_files(photos)
    expect(page.get_by_role("button", name="Remove ditch.heic")).to_be_visible()
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")

    def signal(bytes_a_second):
        speeds = {"downloadThroughput": -1, "uploadThroughput": bytes_a_second}
        network.send("Network.emulateNetworkConditions", {"offline": False, "latency": 0, **speeds})

    signal(1)
    press(page, "Log it")
    see(page, "Sending photo 1 of 2")
    while not page.evaluate("uploads[0].abandoned"):
        page.clock.fast_forward(121_000)

    signal(20_000)
    page.clock.fast_forward(15_000)
    for _ in range(10):  # Ten minutes, each with some progress.
        reached = page.evaluate("uploads.at(-1).percent")
        page.wait_for_function("reached => uploads.at(-1).percent > reached", arg=reached)
        page.clock.fast_forward(60_000)
    assert page.evaluate("uploads.map((each) => Boolean(each.abandoned))") == [True, False]

    signal(-1)
    see(page, "The inspection is in the log.")
    arrived = {each.name: each.sha256 for each in Inspection.objects.get().photos.all()}
    assert arrived == {each["name"]: hashlib.sha256(each["buffer"]).hexdigest() for each in photos}


def test_two_days_without_a_signal_and_then_a_lost_answer(village, permit, phone):
    page, number = phone, permit.case.number
    manifest = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert (manifest["errors"], json.loads(manifest["data"])["start_url"]) == ([], "/inspect/")
    page.evaluate("() => { navigator.storage.persist = async () => (window.askedToKeep = true); }")
    page.context.set_offline(True)
    fill_in(page)
    press(page, "Log it")
    see(page, "Not sent yet. There is no signal.")
    assert page.evaluate("window.askedToKeep")
    press(page, "Stop and change it")
    page.get_by_label("Stage of the work").fill("Final grading")
    press(page, "Log it")
    see(page, "Not sent yet.")
    page.reload()
    see(page, "Not sent yet.")
    expect(page.locator("[name=silt_fence_note]")).to_have_value("Down at the corner")
    press(page, "Keep it and start another")
    see(page, "is waiting on this device.")
    page.get_by_label("Stage of the work").fill("Only touched")
    see(page, "Kept on this device")

    page.clock.fast_forward(DAY_MS)
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")  # The tab is still open in the morning.
    expect(page.get_by_label("Date", exact=True)).to_have_value("3/4/2027")
    page.goto(f"/cases/{number}/construction/")
    see(page, "That page needs a signal")
    see(page, "Opens without a signal")
    see(page, "was begun on this device")
    check_accessible(page)
    follow(page, re.compile("^Log an inspection"))
    expect(page.get_by_label("Date", exact=True)).to_have_value("3/4/2027")
    expect(page.get_by_label("Stage of the work")).to_have_value("")
    # As a phone does while its camera is open.
    page.evaluate("""() => {
      const begin = IDBDatabase.prototype.transaction;
      IDBDatabase.prototype.transaction = function (...task) {
        IDBDatabase.prototype.transaction = begin;
        this.close();
        return begin.apply(this, task);
      };
    }""")
    fill_in(page)
    press(page, "Log it")
    see(page, "safe on this device")
    expect_kept(page, [3, 2, 1])

    page.goto("about:blank")
    go(village, 5, 9)
    answers_lost = []

    def lose_the_first_answer(route):
        if route.request.method != "POST" or answers_lost:
            return route.fallback()
        answers_lost.append(route.fetch().json())
        return route.abort()

    page.context.route(f"**/inspect/{number}/", lose_the_first_answer)
    page.context.set_offline(False)
    page.goto("/fees/")
    see(page, "2 inspections on this device have not been sent.")
    follow(page, "Open the Field log")
    expect(page.get_by_text("has now been sent.").first).to_be_visible()
    page.clock.fast_forward(15_000)
    expect(page.get_by_text("has now been sent.")).to_have_count(2)
    assert "saved" in answers_lost[0]
    logged = sorted((day_of(each.inspected_at), each.photos.count()) for each in Inspection.objects.all())
    assert logged == [(date(2027, 3, 3), 1), (date(2027, 3, 4), 1)]

    page.once("dialog", lambda question: question.dismiss())
    press(page, "Sign out")
    expect_kept(page, [1, 0, 1])
    page.once("dialog", lambda question: question.accept())
    press(page, "Sign out")
    expect(page.get_by_role("banner").get_by_role("link", name="Sign in")).to_be_visible()
    expect_kept(page, [0, 0, 0])


def test_the_copy_opens_when_the_server_is_down_or_stalls(phone, monkeypatch):
    def down(*details):
        raise StoreUnavailable("Down.")

    monkeypatch.setattr(inspections, "site_of", down)
    phone.reload()
    phone.wait_for_selector("[data-works-offline] [data-inspection]")

    unanswered = []
    phone.context.route("**/*", lambda route: unanswered.append(route))
    phone.context.service_workers[0].evaluate("patienceMs = 1")
    phone.reload()
    phone.get_by_label("Stage of the work").fill("Paving")
    see(phone, "Kept on this device")
    assert phone.url in [each.request.url for each in unanswered]


def test_an_entry_that_the_first_release_kept_is_sent_though_its_upload_was_cleared(village, permit, phone):
    fill_in(phone)
    see(phone, "Kept on this device")
    phone.evaluate("""async () => {
      const form = document.querySelector("[data-inspection]");
      const { user, site, upload } = form.dataset, url = location.pathname, id = `${user} ${url}`;
      const typed = ([name, value]) => typeof value === "string" && name !== "csrfmiddlewaretoken";
      const blob = await new Promise((done) => document.createElement("canvas").toBlob(done));
      const db = await new Promise((done) => (indexedDB.open("inspections").onsuccess = (e) => done(e.target.result)));
      const both = db.transaction(["entries", "photos"], "readwrite");
      const fields = [...new FormData(form)].filter(typed);
      both.objectStore("entries").put({ id, url, user, site, upload, fields, waiting: true }, id);
      both.objectStore("photos").put([{ file: new File([blob], "old.png"), document: 99999 }], id);
      await new Promise((done) => (both.oncomplete = done));
    }""")
    phone.goto(f"/cases/{permit.case.number}/construction/")
    while not phone.get_by_text("has now been sent.").count():
        phone.clock.fast_forward(15_000)
        phone.wait_for_timeout(500)  # Or the page's patience would run out before the server could answer.
    assert [each.name for each in Inspection.objects.get().photos.all()] == ["old.png"]
    phone.wait_for_selector("[data-works-offline]")
