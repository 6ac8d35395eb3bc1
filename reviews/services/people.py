"""The people that an application names. Their one home is the case. Call inside the case's lock."""

from datetime import date

from cases.models import Case, Party
from cases.services.accounts.invitations import end_invitations
from reviews.answers import Person


def name_person(case: Case, role: Party.Role, person: Person, *, on: date) -> bool:
    """Returns whether anything changed. Only the landowner takes anyone's online access away, on the People page."""
    in_role = list(case.parties.filter(role=role, ended_on=None))
    if person in map(Person.of, in_role):
        return False
    shown, is_blank = in_role[-1] if in_role else None, person == Person()
    if role == Party.Role.OWNER:
        same = shown
    else:
        same = next((each for each in reversed(in_role) if _is_same(each, person)), None)
        # A draft saves as it is typed. Until someone is invited, a new name there only corrects the last.
        if not same and shown and not (case.opened_on or shown.user_id or is_blank or shown.invitations.exists()):
            same = shown
    if same:
        if same.email != person.email:
            end_invitations(same.invitations.exclude(sent_to=""))
            case.parties.filter(pk=same.pk).update(consents_to_email=False)
        case.parties.filter(pk=same.pk).update(**person.model_dump())
        return True
    replaced = shown if shown and shown.user_id is None else None
    if replaced:
        end_invitations(replaced.invitations.all())
        case.parties.filter(pk=replaced.pk).update(ended_on=max(on, replaced.started_on))
    if not is_blank:
        case.parties.create(role=role, started_on=on, **person.model_dump())
    return bool(replaced) or not is_blank


def _is_same(party: Party, person: Person) -> bool:
    return bool(person.name) and (
        party.name.casefold() == person.name.casefold() or bool(person.email and party.email == person.email)
    )
