"""The sheet of paper that opens the backups on another computer. No key is used until part of it is typed back."""

from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone

from accounts.models import User
from accounts.refusals import Refused
from cases.access import ADMINISTRATOR
from cases.settings_log import Subject, record_change
from office.backup import age, choices, folder, routine
from office.backup.choices import Choices
from office.backup.tables import BackupState

_BOX = 6


@dataclass(frozen=True)
class Key:
    text: str

    @property
    def label(self) -> str:
        return age.label(self.text)

    @property
    def boxes(self) -> list[str]:
        rest = self.text.removeprefix(age.KEY_START)
        return [rest[start : start + _BOX] for start in range(0, len(rest), _BOX)]

    @property
    def asked(self) -> tuple[int, int]:
        """The numbers of two boxes, one from each half. They come from the label, so they give nothing away."""
        return 1 + ord(self.label[0]) % 5, 6 + ord(self.label[1]) % 4


@dataclass(frozen=True)
class Sheet:
    key: Key
    earlier: list[Key]  # So that the newest sheet opens every backup, wherever it has been put away.
    is_new: bool
    place: str


def is_wanted_of(user: User) -> bool:
    return user.is_administrator and not choices.load().key


def draw(*, new_key: bool, actor: User, now: datetime) -> Sheet:
    """A new key stays the same until it is typed back, so that every copy printed meanwhile is good."""
    ADMINISTRATOR.require(actor)
    with choices.changing() as chosen:
        if is_new := new_key or not chosen.key:
            chosen.offered_key = chosen.offered_key or age.new_key()
        key = Key(chosen.offered_key if is_new else chosen.key)
        record_change(Subject.OFFICE, f"Opened recovery sheet {key.label}", actor=actor, now=now)
    earlier = [Key(each) for each in choices.known_keys(chosen) if each != key.text]
    return Sheet(key, earlier, is_new, str(folder.chosen_place(chosen)))


def key_labeled(label: str, chosen: Choices) -> Key | None:
    """With no label, the one in use, or else the one on offer."""
    keys = map(Key, choices.unique(chosen.key, chosen.offered_key))
    return next((key for key in keys if label in ("", key.label)), None)


def type_back(label: str, typed: dict[int, str], *, encrypt_kept: bool, actor: User, now: datetime) -> None:
    ADMINISTRATOR.require(actor)
    with choices.changing() as chosen:
        if not (key := key_labeled(label, chosen)):
            raise Refused("That sheet has been replaced. Print the recovery sheet again.")
        for number in key.asked:
            if age.as_printed(typed.get(number, "")) != key.boxes[number - 1]:
                raise Refused(f"That is not what box {number} of sheet {key.label} says.", field=f"box_{number}")
        chosen.sheet_seen_at = timezone.now()
        if key.text == chosen.key:
            return
        chosen.adopt(key.text)
        chosen.offered_key = ""
        BackupState.note(encrypting_kept=encrypt_kept, encrypting_problem="")
        record_change(Subject.OFFICE, f"Began to encrypt backups for recovery sheet {key.label}", actor=actor, now=now)
        routine.wake()


def give_the_demo_one() -> None:
    """Its records are made up, so nobody need hold the sheet."""
    with choices.changing() as chosen:
        if not chosen.key:
            chosen.adopt(age.new_key())
            chosen.sheet_seen_at = timezone.now()
