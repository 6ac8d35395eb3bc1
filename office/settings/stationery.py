"""How the office's letters look and read: the logo, the signers and the wording."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from io import BytesIO
from typing import IO

from django.db import transaction

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases.access import ADMINISTRATOR
from cases.letters.rewording import Entry, catalog
from cases.models.office import EditedWording, Logo, Office, Signatory
from cases.picture_decoding import Damaged, TooLarge
from cases.pictures import is_cut_off, reduced
from cases.settings_log import Subject, differences, record_change

_LOGO_PIXELS = (330, 255)  # Its place on the letterhead, at 300 to the inch.
_MOST_MEGAPIXELS = 40
_FAINTEST = 245  # Of 255, which is white.


def set_logo(file: IO[bytes], *, actor: User) -> None:
    ADMINISTRATOR.require(actor)
    source = f"data:image/png;base64,{b64encode(_small_png(file)).decode()}"
    with transaction.atomic():
        Office.objects.update(logo=Logo.objects.update_or_create(pk=1, defaults={"source": source})[0])
        record_change(Subject.OFFICE, "Put a new logo on the letterhead", actor=actor)


@transaction.atomic
def remove_logo(*, actor: User) -> None:
    ADMINISTRATOR.require(actor)
    if Logo.objects.all().delete()[0]:
        record_change(Subject.OFFICE, "Took the logo off the letterhead", actor=actor)


def _small_png(file: IO[bytes]) -> bytes:
    """Drawn afresh, so that nothing but pixels reaches a letter, and kept small, as each letter holds a copy."""
    too_large = Refused(f"That picture has more than {_MOST_MEGAPIXELS} megapixels. Use a smaller one.", field="logo")
    if is_cut_off(file):
        raise Refused("That picture is cut off: its end is missing. Save it again.", field="logo")
    try:
        paper = reduced(file, max(_LOGO_PIXELS), megapixels=_MOST_MEGAPIXELS)
    except TooLarge as error:
        raise too_large from error
    except Damaged as error:
        raise Refused("That file is damaged or is not a PNG, JPEG, GIF or WebP picture.", field="logo") from error
    paper.thumbnail(_LOGO_PIXELS)
    if not any(paper.convert("L").histogram()[:_FAINTEST]):
        raise Refused("That picture would print blank on white paper. Use a darker version.", field="logo")
    paper.quantize(128).save(png := BytesIO(), "PNG", optimize=True)
    return png.getvalue()


@transaction.atomic
def keep_signer(signer: Signatory, *, name: str, title: str, kinds: Sequence[str], actor: User) -> None:
    """A kind of letter has one signer, so choosing it here takes it from whoever had it."""
    ADMINISTRATOR.require(actor)
    require_text(name, "Enter the signer's name.", field="name")
    if unknown := set(kinds) - set(catalog()):
        raise Refused(f"There is no letter called {min(unknown)}.")
    Office.objects.select_for_update().get()
    for other in Signatory.objects.exclude(pk=signer.pk):
        _save(other, other.name, other.title, [kind for kind in other.kinds if kind not in kinds], actor)
    _save(signer, name, title, kinds, actor)


def _save(signer: Signatory, name: str, title: str, kinds: Sequence[str], actor: User) -> None:
    verb, before = ("Changed", _described(signer)) if signer.pk else ("Added", {})
    signer.name, signer.title, signer.kinds = name, title, sorted(kinds)
    if found := differences(before, _described(signer)):
        signer.save()
        record_change(Subject.OFFICE, f"{verb} the signer {name}", found, actor=actor)


def letters_of(signer: Signatory) -> list[str]:
    return [catalog()[kind].name for kind in signer.kinds if kind in catalog()]


def _described(signer: Signatory) -> dict[str, object]:
    return {"name": signer.name, "title": signer.title, "signs": letters_of(signer)}


@transaction.atomic
def remove_signer(signer: Signatory, *, actor: User) -> None:
    ADMINISTRATOR.require(actor)
    record_change(Subject.OFFICE, f"Removed the signer {signer.name}", differences(_described(signer), {}), actor=actor)
    signer.delete()


@transaction.atomic
def make_default(signer: Signatory, *, actor: User) -> None:
    """The former default stays on the list, with no letters of their own."""
    ADMINISTRATOR.require(actor)
    office = Office.objects.select_for_update().get()
    if office.signer_name:
        Signatory.objects.create(name=office.signer_name, title=office.signer_title)
    Office.objects.update(signer_name=signer.name, signer_title=signer.title)
    found = [("Default signer", office.signer_name, signer.name)]
    record_change(Subject.OFFICE, f"Made {signer.name} the default signer", found, actor=actor)
    signer.delete()


def edits_of(entry: Entry) -> dict[str, str]:
    return EditedWording.objects.filter(kind=entry.kind).values_list("parts", flat=True).first() or {}


@transaction.atomic
def reword(entry: Entry, words: Mapping[str, str], *, actor: User) -> None:
    """Any part that is not in `words` goes back to its default."""
    ADMINISTRATOR.require(actor)
    edits = {part.key: words[part.key] for part in entry.parts if words.get(part.key, part.default) != part.default}
    for part in entry.parts:
        if part.key in edits and (problem := entry.problem(part, edits[part.key])):
            raise Refused(problem, field=part.key)
    before = edits_of(entry)
    if edits:
        EditedWording.objects.update_or_create(kind=entry.kind, defaults={"parts": edits})
    else:
        EditedWording.objects.filter(kind=entry.kind).delete()
    rows = [(part.label, before.get(part.key, part.default), edits.get(part.key, part.default)) for part in entry.parts]
    if found := [row for row in rows if row[1] != row[2]]:
        summary = f"Reworded “{entry.name}”" if edits else f"Restored the default wording of “{entry.name}”"
        record_change(Subject.WORDING, summary, found, actor=actor)
