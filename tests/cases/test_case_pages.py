"""The header, tabs, overview and documents of a case, the review page, and My cases."""

import re

from cases.services import notes
from tests.reviews import support
from tests.reviews.support import march
from tests.shared.visitor import pdf


def tabs(page):
    row = re.search(r'<nav class="tabs case-tabs".*?</nav>', page.body.decode(), re.DOTALL)[0]
    return re.findall(r">\s*(\w[^<>]*?)\s*</a>", row), re.findall(r'aria-current="\w+">\s*([^<]*\w)', row)


def test_a_case_its_application_and_its_permit_share_one_header_and_row_of_tabs(village, owner, reviewer):
    application = village.file()
    case = application.case
    assert tabs(owner.open(case))[0] == ["Overview", "Application", "Documents", "People"]
    assert tabs(reviewer.open(case))[0][:4] == ["Overview", "Review", "Checklist", "Plans and comments"]
    assert "Next, for the office: Review the stormwater permit application." in owner.open(case, "people/")
    assert "Next, for you: Review the stormwater permit application" in reviewer.open(case, "people/")

    permit = village.approve_permit(application)
    row = ["Overview", "Application", "Permit", "Construction", "Documents", "People"]
    for where, current in ((case, "Overview"), (application, "Application"), (permit, "Permit")):
        page = owner.open(where)
        assert tabs(page) == (row, [current]) and page.text.count("Work may go ahead") == 1
        assert "Next, for you: Tell us before work starts" in page and f"mailto:{village.owner.email}" in page.links
    assert tabs(reviewer.open(application, "marks/"))[1] == ["Application"]


def test_the_timeline_has_letters_among_events_newest_first_and_folds_what_does_not_fit(village, clerk):
    application = village.file()
    case = application.case
    village.go_to(march(2))
    request = support.ask(village, application)
    village.go_to(march(3))
    notes.add_note(case, text="She phoned.", **village.by(village.clerk))
    text = clerk.open(case).text
    assert text.index("She phoned.") < text.index(f"Letter: {request.title}") < text.index("application received")

    for number in range(12):
        notes.add_note(case, text=f"Note {number}.", **village.by(village.clerk))
    shown, folded = re.split(r"Show \d+ earlier", clerk.open(case).text)
    assert "Note 11." in shown and "Note 0." in folded and request.title in folded


def test_an_upload_is_seen_by_those_it_is_meant_for_and_answers_no_message(village, owner, clerk):
    case = village.file().case
    assert owner.open(case, "documents/add/").send(label="Nothing").problems
    owner.open(case, "documents/add/").save(label="Ditch photos", documents_files=pdf("ditch.pdf"))
    clerk.open(case, "documents/add/").save(label="Attorney's memo", documents_files=pdf("memo.pdf", 2))
    ours = clerk.open(case, "documents/add/").save(label="Map", audience="everyone", documents_files=pdf("map.pdf", 3))

    theirs = owner.open(case, "documents/")
    assert "Ditch photos" in theirs and "map.pdf" in theirs and "memo" not in theirs and "Attorney's memo" in ours
    assert owner.open(case.documents.get(name="memo.pdf")).status == 404
    assert "Ditch photos" in clerk.open("/")


def test_a_letter_names_a_plan_as_the_documents_tab_does_and_neither_gives_its_checksum(village, owner):
    permit = village.approve_permit(village.file())
    for page in (owner.open(permit.case, "documents/"), owner.open(permit.versions.get().letter)):
        assert re.search(r"March 1, 2027 at \d+:\d\d", page.text) and permit.plans.first().sha256[:12] not in page


def test_the_review_page_leaves_out_what_is_no_and_gives_each_finding_once(village, reviewer):
    application = village.file(excavation_cu_yd=500)
    page, filed = reviewer.open(application), reviewer.open(application, "versions/1/")
    assert "New road" in filed and "New road" not in page and "500 cubic yards" in page
    assert "195-6A(1); also 195-6A(2)" in page and "Digging and filling" not in page


def test_my_cases_leads_with_what_needs_them_and_folds_what_is_finished(village, owner):
    asked, _, done = (village.file(title=title) for title in ("Asked shed", "Quiet shed", "Old shed"))
    village.draft(title="Draft shed")
    support.ask(village, asked)
    owner.open(done, "withdraw/").save(reason="Not building.")

    text = owner.open("/my-cases/").text
    order = ["Needs you (2)", "Asked shed", "Draft shed", "for now (1)", "Quiet shed", "Finished (1)", "Old shed"]
    assert sorted(order, key=text.index) == order
