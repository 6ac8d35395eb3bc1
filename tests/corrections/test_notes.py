from cases.services import holds, notes
from tests.corrections.support import correct
from tests.reviews.support import mail_to
from tests.shared.visitor import Visitor
from tests.village import fresh


def test_a_message_on_the_wrong_case_is_taken_out_of_sight_with_its_files(village):
    case, file, owner = village.file().case, village.upload(by=village.clerk), Visitor(village.owner)
    message = notes.send_message(case, text="Your check bounced.", documents=[file], **village.by(village.clerk))
    assert "bounced" in owner.open(case) and owner.open(file).status == 200

    staff_page = correct(village.clerk, "note", message, reason="Meant for another case.")

    assert "Your check bounced." in staff_page and "Entered by mistake" in staff_page
    assert "bounced" not in owner.open(case) and "Meant for another case." in owner.open(case)
    assert owner.open(file).status == 404 and not mail_to(village.owner, "New message")


def test_whoever_was_emailed_a_withdrawn_message_is_told(village):
    case = village.file().case
    message = notes.send_message(case, text="Your check bounced.", **village.by(village.clerk))
    case.mail.update(state="sent")
    correct(village.clerk, "note", message)
    assert len(mail_to(village.owner, "disregard")) == 1


def test_a_corrected_note_stays_private(village):
    case = village.file().case
    note = notes.add_note(case, text="Call Olive on Monday.", **village.by(village.clerk))
    assert "Call Olive on Tuesday." in correct(village.inspector, "note", note, text="Call Olive on Tuesday.")
    assert fresh(note).detail == "Call Olive on Monday." and "Call Olive" not in Visitor(village.owner).open(case)


def test_a_holds_reason_can_be_corrected(village):
    hold = holds.place(village.file().case, blocks="issuance", reason="DNR permit.", **village.by(village.clerk))
    correct(village.clerk, "hold", hold, grounds="County permit.")
    assert fresh(hold).reason == "County permit."
