"""The people whom a visitor can be with one click. All are made up."""

from dataclasses import dataclass

from accounts.models import User


@dataclass(frozen=True)
class Persona:
    name: str
    email: str
    blurb: str


PERSONAS: dict[str, Persona] = {
    "applicant": Persona(
        "Hannah Brandt", "hannah.brandt@mail.example", "Answer the reviewer's questions about your barn."
    ),
    # The engineer whom the drawings name in their title blocks.
    "engineer": Persona("Pat Sample", "pat@engineering.example", "Follow all of your clients' cases in one list."),
    "clerk": Persona("Carol Jansen", "clerk@examplelake.example", "Close out a finished site and print its letters."),
    "reviewer": Persona(
        "Ravi Menon", "reviewer@examplelake.example", "Work through the queue before a deadline passes."
    ),
    "inspector": Persona("Iris Novak", "inspector@examplelake.example", "Record a site's final inspection."),
    "administrator": Persona(
        "Alan Whitford", "administrator@examplelake.example", "Change the fees, the holidays and the staff."
    ),
}


def user_for(role: str) -> User:
    return User.objects.get(email=PERSONAS[role].email)
