import re
from datetime import date
from io import BytesIO

import segno
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from PIL import Image

from cases.law import law
from permits.letters.construction import placard
from permits.models.construction import Inspection, Rainfall
from tests.construction.steps import FENCE_DOWN, at, go, inspect, permitted, photo, rain, start
from tests.pdf.samples import pages
from tests.pdf.test_pictures import sideways
from tests.permits.steps import approved
from tests.shared.visitor import Visitor
from tests.village import CONTRACTOR, ENGINEER, OWNER, fresh

ENTRY = {
    **dict.fromkeys(law().lists["inspected_practices"], "good"),
    "reason": "rain",
    "day": "3/3/2027",
    "time": "9:30 a.m.",
    "inspector": "Sue Siteinspector",
    "qualification": "certified",
    "phase": "<b>Grading",
}


def printed(response):
    return pages(b"".join(response.streaming_content))


def test_without_scripts_a_heic_photo_survives_an_error_and_a_double_click(village, permit, client):
    client.force_login(village.site_inspector)
    url, heic = reverse("log_inspection", args=[permit.case.number]), SimpleUploadedFile("a.heic", sideways("HEIF"))

    refused = client.post(url, {**ENTRY, "inspector": "Gus Grader", "photos_files": heic})
    assert "someone else must inspect" in refused.text
    [kept] = refused.context["form"]["photos"].documents
    client.post(url, {**ENTRY, "photos": kept.pk})
    page = client.post(url, {**ENTRY, "photos": kept.pk}, follow=True)

    assert Inspection.objects.get().photos.get() == kept
    assert "&lt;b&gt;Grading" in page.text
    thumbnail = client.get(re.findall(r'<img src="([^"]+)"\s+alt="Photo', page.text)[0])
    assert Image.open(BytesIO(b"".join(thumbnail.streaming_content))).size == (160, 320)


def test_an_entry_left_on_a_shared_phone_is_not_logged_in_the_next_persons_name(village, permit):
    owner, path = Visitor(village.owner), f"/inspect/{permit.case.number}/"
    owner.open(path)
    answer = owner.in_background(path, {"written_by": village.site_inspector.pk}).json()
    assert "Someone else is signed in" in answer["error"]


def test_the_field_log_has_each_persons_own_forms(village, permit):
    def forms(user):
        return re.findall(r'data-kept-form="(.+?)"', Visitor(user).open("/inspect/").body.decode())

    form = f"/inspect/{permit.case.number}/"
    assert (forms(village.owner), forms(village.inspector)) == ([form], [f"{form}village/"])
    assert forms(village.user("Stan Stranger")) == []


def test_the_status_page_shows_the_permit_but_no_person_and_no_project_name(village, permit, client):
    url = reverse("permit_status", args=[permit.number])

    page = client.get(url).text

    assert "Status as of March 3, 2027" in page and "In force" in page and "Work may go ahead" in page
    assert re.findall(r'href="(.*?)"', page.partition("<main")[2].partition("</main>")[0]) == [reverse("report")]
    private = [*OWNER.values(), *CONTRACTOR.values(), "W34567", village.owner.email, "Siteinspector", permit.case.title]
    assert [each for each in private if each in page] == []
    assert client.get(reverse("permit_status", args=[approved(village).number])).status_code == 404
    village.now = village.now.replace(year=2028)
    assert "No more ground may be disturbed" in client.get(url).text


def test_the_placard_is_one_page_whose_code_leads_to_the_status_page(village, permit, client):
    client.force_login(village.owner)
    address, url = f"https://permits.example/status/{permit.number}/", reverse("placard", args=[permit.number])

    [page] = printed(client.get(url))

    assert address in page.extract_text() and OWNER["phone"] not in page.extract_text()
    [code] = [block["source"] for block in placard(fresh(permit)).blocks if block["type"] == "picture"]
    assert code == segno.make_qr(address, error="q").svg_data_uri(scale=12, light="white")
    village.configure(public_url="")
    assert "Scan to see" not in printed(client.get(url))[0].extract_text()


def test_the_logs_pdf_has_its_entries_photos_repairs_rain_and_misses(village, permit, client):
    inspect(village, permit, FENCE_DOWN, photos=[photo(village)])
    go(village, 5)
    rain(village, "0.75")
    go(village, 7)
    client.force_login(village.owner)
    url = reverse("export_site_log", args=[permit.case.number])

    whole = printed(client.post(url, {"with_photos": "on"}))
    later = printed(client.post(url, {"first": "3/4/2027"}))

    text = " ".join(" ".join(page.extract_text().split()) for page in whole)
    for words in ("Sue Siteinspector", "Down at the corner", "Not recorded as done", "0.75", "is not in the log"):
        assert words in text
    assert whole[-1].images
    assert "Siteinspector" not in later[0].extract_text()


def test_staff_see_rain_misses_and_overdue_repairs(village, permit, client):
    inspect(village, permit, FENCE_DOWN)
    client.force_login(village.clerk)
    sent = client.post(reverse("village_rain"), {"inches": '3/4"', "day": "3/3/2027", "time": "10:02"}, follow=True)
    assert "1 site must be inspected" in sent.text and str(Rainfall.objects.get().inches) == "0.75"
    go(village, 5)

    strip = {each.day.day: each for each in client.get(reverse("sites")).context["active"][0][1].days}
    queue = client.get(reverse("home"), follow=True).text

    assert (strip[3].heavy_rain, len(strip[3].entries), strip[3].missed, strip[4].missed) == (True, 1, False, True)
    assert "is not in the log" in queue and "Repair to make" in queue
    assert "is not in the log" in client.get(permit.case.get_absolute_url()).text


def test_a_site_is_listed_with_its_stage_until_work_begins(village, client):
    waiting = permitted(village)
    client.force_login(village.clerk)

    def lists():
        page = client.get(reverse("sites")).context
        others = {case: [stage.label for stage in stages] for case, stages in page["others"]}
        return [case for case, _ in page["active"]], others

    assert lists() == ([], {waiting.case: ["No notice of start yet"]})
    start(village, waiting, 3, confirmed=True)
    assert lists() == ([], {waiting.case: ["Work starts March 3, 2027"]})
    village.go_to(date(2027, 3, 3))
    assert lists() == ([waiting.case], {})


def test_a_site_in_trouble_is_listed_first(village, client):
    quiet, troubled = permitted(village), permitted(village)
    for permit in (quiet, troubled):
        start(village, permit, 3, confirmed=True)
    go(village, 3)
    inspect(village, troubled, FENCE_DOWN, by=village.owner)
    client.force_login(village.clerk)

    def listed():
        return [case for case, _ in client.get(reverse("sites")).context["active"]]

    assert listed() == [quiet.case, troubled.case]
    go(village, 8)  # The repair is overdue, and no weekly inspection is yet.
    assert listed() == [troubled.case, quiet.case]


def test_more_sites_cost_the_list_no_more_queries(village, standing_at_once, permit, client):
    client.force_login(village.clerk)
    inspect(village, permit, FENCE_DOWN)

    def queries():
        with CaptureQueriesContext(connection) as made:
            assert permit.case.name in client.get(reverse("sites")).text
        return len(made)

    with_one, other = queries(), permitted(village)
    start(village, other, 3, confirmed=True)
    inspect(village, other, FENCE_DOWN, by=village.owner)

    assert queries() == with_one


def test_every_form_of_a_sites_life_does_its_work(village, client):
    permit = village.approve_permit(village.file(engineer=ENGINEER), engineer_waived=False)
    case, today = permit.case, "3/3/2027"
    go(village, 3)
    client.force_login(village.reviewer)

    def send(name, *arguments, **data):
        url = reverse(name, args=arguments or [permit.number])
        answer = client.post(url, data)
        if answer.status_code == 200 and "digest" in answer.context:
            answer = client.post(url, {**data, "previewed": answer.context["digest"]})
        assert answer.status_code == 302, answer.context["form"].errors
        assert client.get(reverse("construction", args=[case.number])).status_code == 200
        return case.events.latest("pk").kind

    assert send("preconstruction_meeting", on=today, attendees="All") == "preconstruction_meeting"
    assert send("waive_engineer", reason="Flat.") == "engineer_waived"
    assert send("notice_points", steps="Liner\nOutlet", working_days=2) == "notice_points"
    assert send("start_without_notice", start_on=today) == "start_found"
    assert send("start_notice", start_on=today) == "start_notice"
    told = {"start_on": today, "notified_on": "3/1/2027", "reason": "They had phoned."}
    assert send("correct", "start", permit.stretches.get().pk, **told) == "corrected"
    assert not permit.stretches.get().lacks_notice
    point = {"point": permit.notice_points.first().pk, "happens_on": "3/9/2027", "notified_on": today}
    assert send("site_notice", permit.number, "point", **point) == "site_notice"
    assert send("answer_site_notice", permit.site_notices.get().pk) == "site_notice_answered"
    assert send("require_site_log", case.number, reason="Pond.") == "log_required"
    assert send("site_log_place", case.number, place="online", address="log.example") == "log_place"
    assert send("site_rain", case.number, inches="1 inch", day=today, time="8:00", no_runoff="on") == "rainfall"
    fence_down = {**ENTRY, "silt_fence": "repair", "silt_fence_note": "Down"}
    assert send("village_inspection", case.number, **fence_down) == "site_inspection"
    repair = Inspection.objects.get().repairs.get()
    assert send("ask_repair_time", repair.pk, weather="Mud.") == "repair_time_asked"
    assert send("extend_site_repair", repair.pk, allow="no", reason="It is dry.") == "repair_time_refused"
    assert send("extend_site_repair", repair.pk, allow="yes", through="3/8/2027", reason="Mud.") == "repair_extended"
    assert send("complete_site_repair", repair.pk, note="Staked.", day=today, time="10:00") == "repaired"
    Visitor(village.reviewer).open(reverse("strike_inspection", args=[repair.inspection_id])).preview(
        reason="Wrong site."
    ).save()
    assert case.events.latest("pk").kind == "site_inspection_struck"
    assert send("start_duty", kind="channels", on=today) == "duty_started"
    duty = permit.site_duties.get()
    assert send("date_duty", duty.pk, due_on="11/1/2027", reason="Freeze.") == "duty_dated"
    assert send("finish_duty", duty.pk, note="Matted.", on=today) == "duty_done"
    assert send("find_stabilized", on=today, cover_percent="80%") == "stabilized"
    assert send("approve_removal") == "removal_approved"
    assert send("resume_work", reason="Washed out.") == "work_resumed"


def test_an_entry_made_days_late_shows_as_late_in_lists(village, permit):
    go(village, 9)
    inspect(village, permit, inspected_at=at(8))
    owner = Visitor(village.owner)
    assert "Entered" not in owner.open(permit.case, "construction/log/")
    inspect(village, permit, inspected_at=at(4))
    for page in ("construction/", "construction/log/"):
        assert "Entered 5 days late" in owner.open(permit.case, page)
    assert "Filed late" in Visitor(village.inspector).open(reverse("sites"))


def test_staff_excuse_a_miss_from_the_log(village, permit):
    go(village, 11)
    inspector = Visitor(village.inspector)
    miss = f"weekly:{permit.case.pk}:2027-03-10"
    inspector.open(permit.case, "construction/log/excuse/").save(misses=[miss], reason="Snowed in.")
    assert "excused it on March 11, 2027: Snowed in." in Visitor(village.owner).open(permit.case, "construction/log/")
    assert "Inspection missed" not in inspector.open(reverse("sites"))
