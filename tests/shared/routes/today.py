"""Today, and the settings for letters."""

from cases.models.office import Signatory
from office.today import own_tasks, subscriptions
from tests.shared.routes import ADMINISTRATOR, EVERYONE, STAFF, Route, each, office


def build(scene):
    scene.signer = Signatory.objects.create(name="Sue Signer")
    scene.feed = subscriptions.new_feed(**scene.village.by(scene.village.clerk))
    own_tasks.add_note(
        scene.case, text="Call back.", remind_on=scene.village.now.date(), **scene.village.by(scene.village.clerk)
    )
    scene.reminder = scene.case.reminders.get()


ROUTES = [
    Route("give_task", STAFF, "{case.number}"),
    Route("clear_reminder", STAFF, "{reminder.pk}"),
    *each(office(STAFF), "subscriptions new_feed revoke_feed"),
    Route("calendar_feed", EVERYONE, "{feed}"),
    *each(office(ADMINISTRATOR), "settings_logo remove_logo settings_signers add_signer"),
    *each(office(ADMINISTRATOR), "settings_wording settings_history"),
    *each(office(ADMINISTRATOR), "edit_signer remove_signer default_signer", "{signer.pk}"),
    *each(office(ADMINISTRATOR), "edit_wording restore_wording", "receipt"),
]
