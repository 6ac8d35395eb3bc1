from django.conf import settings
from django.db import models
from django.db.models.functions import Coalesce, NullIf

from cases.models.case import Case
from cases.models.search_card import Indexed, IndexedQuerySet, Line, Part


class Party(Indexed):
    """One person or firm in one role, between two dates. Only a party with a user can open the case."""

    class Role(models.TextChoices):
        OWNER = "owner", "Landowner"
        ENGINEER = "engineer", "Project engineer"
        CONTRACTOR = "contractor", "Erosion control installer"
        INSPECTOR = "inspector", "Site inspector"
        REPRESENTATIVE = "representative", "Representative"

    case = models.ForeignKey(Case, models.PROTECT, related_name="parties")
    role = models.CharField(max_length=20, choices=Role)
    name = models.CharField(max_length=200)
    organization = models.CharField(max_length=200, blank=True)
    address = models.TextField(max_length=300, blank=True)
    phone = models.CharField(max_length=40, blank=True)
    email = models.EmailField(blank=True)
    consents_to_email = models.BooleanField(default=False)  # The landowner signed for letters at this address.
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="parties")
    started_on = models.DateField()
    ended_on = models.DateField(null=True)

    objects = IndexedQuerySet["Party"].as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["case"], condition=models.Q(role="owner", ended_on=None), name="one_landowner_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return self.organization if self.role == self.Role.OWNER and self.organization else self.name

    @classmethod
    def card_lines(cls) -> list[Line]:
        """Former owners too."""
        owners = cls.objects.filter(role=cls.Role.OWNER)
        return [
            Line(Part.PEOPLE, cls.objects.all(), "name", "Person", is_name=True),
            Line(Part.PEOPLE, cls.objects.all(), "organization", "Company", is_name=True),
            Line(Part.PHONES, cls.objects.all(), "phone", "Phone"),
            Line(Part.EMAILS, cls.objects.all(), "email", "Email"),
            # A homeowner who gives no site address is usually building at home.
            Line(Part.PEOPLE, owners.filter(case__address=""), "address", "Landowner's address"),
            Line(Part.OWNER, owners.filter(ended_on=None), Coalesce(NullIf("organization", models.Value("")), "name")),
        ]

    @property
    def has_contact_details(self) -> bool:
        return bool(self.name and self.address and self.phone)


class Invitation(models.Model):
    """A link or printed code that lets one person take up a party's place online."""

    party = models.ForeignKey(Party, models.PROTECT, related_name="invitations")
    digest = models.CharField(max_length=64, unique=True)
    sent_to = models.EmailField(blank=True)  # Empty for a printed code. A link ends if the address is corrected.
    invited_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    expires_at = models.DateTimeField()
    used = models.BooleanField(default=False)

    @property
    def mail_key(self) -> str:
        return f"invitation:{self.pk}:"
