from datetime import date

import pytest

from cases import access
from cases.models import Event, Mail
from cases.models.append_only import RecordIsPermanent
from cases.services import notes
from tests.cases.steps import join, refused
from tests.village import fresh


def told():
    return sorted(Mail.objects.filter(subject__startswith="New message").values_list("to", flat=True))


def test_a_note_and_its_file_reach_staff_only(village):
    case, upload = village.file().case, village.upload(by=village.reviewer)
    note = notes.add_note(case, text="Doubtful figures", documents=[upload], **village.by(village.reviewer))
    assert note.audience not in access.audiences(village.owner, case)
    assert not access.can_open_document(village.owner, fresh(upload))
    assert access.can_open_document(village.clerk, fresh(upload))
    assert not Mail.objects.filter(body__contains="Doubtful")
    with refused("Only staff"):
        notes.add_note(case, text="Mine", **village.by(village.owner))


def test_an_applicant_cannot_reach_a_staff_file_by_attaching_it(village):
    case, filed, unfiled = village.file().case, village.upload(by=village.clerk), village.upload(by=village.clerk)
    notes.add_note(case, text="Private", documents=[filed], **village.by(village.clerk))
    for document in (filed, unfiled):
        with refused("not yours"):
            notes.send_message(case, text="See this", documents=[document], **village.by(village.owner))
        assert not access.can_open_document(village.owner, fresh(document))


def test_an_applicants_message_tells_the_desk_and_moves_no_clock(village):
    application = village.file()
    village.go_to(date(2027, 3, 5))
    event = notes.send_message(
        application.case,
        text="Any news?",
        documents=[village.upload()],
        received_on=date(2027, 3, 2),
        **village.by(village.owner),
    )
    assert told() == ["carl@sampleton.example", "rita@sampleton.example"]
    assert event.happened_on == date(2027, 3, 5)
    assert (fresh(application).state, fresh(application).clock.due_on) == ("in_review", date(2027, 3, 15))


def test_the_offices_message_goes_to_everyone_on_the_applicants_side(village):
    case = village.file().case
    join(village, case, village.user("Edna Engineer"))
    notes.send_message(case, text="We visit on Friday.", **village.by(village.inspector))
    assert told() == ["edna@sampleton.example", "olive@sampleton.example"]


def test_staff_record_a_phoned_message_with_its_true_date(village):
    case = village.file_on_paper().case
    village.go_to(date(2027, 3, 5))
    event = notes.send_message(case, text="Phoned", received_on=date(2027, 3, 3), **village.by(village.clerk))
    assert (event.summary, event.happened_on, told()) == ("Message to the office", date(2027, 3, 3), [])
    with refused("in the future", field="received_on"):
        notes.send_message(case, text="Phoned", received_on=date(2027, 3, 6), **village.by(village.clerk))


def test_a_message_that_the_office_could_not_see_is_refused(village):
    with refused("until you file"):
        notes.send_message(village.draft().case, text="Hello?", **village.by(village.owner))


@pytest.mark.parametrize("write", [notes.add_note, notes.send_message])
def test_an_empty_note_or_message_is_refused(village, write):
    with refused("Write something"):
        write(village.file().case, text=" \n", **village.by(village.clerk))


def test_an_event_is_never_edited_or_deleted(village):
    case = village.file().case
    event = case.events.get()
    for change in (event.save, event.delete, case.events.all().delete, lambda: Event.objects.update(summary="")):
        with pytest.raises(RecordIsPermanent):
            change()
