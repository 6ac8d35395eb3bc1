import re
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models
from django.db.models.functions import Concat, Lower
from django.urls import reverse

from cases.models.search_card import Indexed, IndexedQuerySet, Line, Part

if TYPE_CHECKING:
    from cases.models.parties import Party


class Counter(models.Model):
    name = models.CharField(max_length=40, primary_key=True)
    last = models.PositiveIntegerField(default=0)

    @classmethod
    def next_number(cls, prefix: str, year: int) -> str:
        """Taken inside the caller's transaction, so a refused action leaves no gap."""
        counter, _ = cls.objects.select_for_update().get_or_create(name=f"{prefix}-{year}")
        counter.last += 1
        counter.save()
        return f"{counter.name}-{counter.last:04}"


class Parcel(models.Model):
    key = models.CharField(max_length=60, unique=True)
    tax_key = models.CharField(max_length=60)
    split_from = models.ForeignKey("self", models.PROTECT, null=True, related_name="pieces")

    @staticmethod
    def normalize(tax_key: str) -> str:
        return re.sub(r"[\s.\-\u200b-\u2015\ufeff]", "", tax_key.upper())  # Pasted dashes and unseen spaces too.


class Case(Indexed):
    """One project on one site. It has no status of its own."""

    number = models.CharField(max_length=20, unique=True)
    title = models.CharField(max_length=120, blank=True)
    address = models.CharField(max_length=200, blank=True)
    right_of_way = models.CharField(max_length=300, blank=True)
    publicly_funded = models.BooleanField(default=False)
    parent = models.ForeignKey("self", models.PROTECT, null=True, related_name="lots")
    opened_on = models.DateField(null=True)  # Empty until the first filing: till then the office cannot see it.

    objects = IndexedQuerySet["Case"].as_manager()
    case_key = "id"

    class Meta:
        indexes = [models.Index(fields=["opened_on", "id"]), models.Index(Lower("title"), "id", name="cases_by_title")]

    def __str__(self) -> str:
        return self.number

    def get_absolute_url(self) -> str:
        return reverse("case", args=[self.number])

    @classmethod
    def card_lines(cls) -> list[Line]:
        return [
            Line(Part.SITE, cls.objects.all(), "number"),
            *(Line(Part.SITE, cls.objects.all(), field, is_name=True) for field in ("address", "right_of_way")),
            Line(Part.PEOPLE, cls.objects.all(), "title", is_name=True),  # It is often the owner's name.
            Line(Part.PLACE, cls.objects.all(), Concat("address", models.Value(" "), "right_of_way")),
        ]

    @property
    def name(self) -> str:
        return self.title or "New project"

    @property
    def place(self) -> str:
        return "; ".join(part for part in (self.address, self.right_of_way) if part)

    @property
    def tax_keys(self) -> list[str]:
        return list(self.parcels.filter(removed_on=None).order_by("pk").values_list("parcel__tax_key", flat=True))

    @property
    def owner(self) -> "Party | None":
        return self.parties.filter(role="owner", ended_on=None).select_related("user").first()


class CaseParcel(Indexed):
    case = models.ForeignKey(Case, models.PROTECT, related_name="parcels")
    parcel = models.ForeignKey(Parcel, models.PROTECT, related_name="cases")
    added_on = models.DateField()
    removed_on = models.DateField(null=True)

    objects = IndexedQuerySet["CaseParcel"].as_manager()

    @classmethod
    def card_lines(cls) -> list[Line]:
        """Former tax keys too."""
        return [Line(Part.SITE, cls.objects.all(), "parcel__tax_key", "Tax key")]


class Hold(models.Model):
    """A reason that a permit may not be issued or terminated yet."""

    class Blocks(models.TextChoices):
        ISSUANCE = "issuance", "Issuing the permit"
        TERMINATION = "termination", "Releasing the assurance and terminating the permit"

    case = models.ForeignKey(Case, models.PROTECT, related_name="holds")
    blocks = models.CharField(max_length=20, choices=Blocks)
    reason = models.TextField()
    placed_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    placed_on = models.DateField()
    lifted_on = models.DateField(null=True)
    lifts_itself = models.BooleanField(default=False)  # It ends with its cause, such as a violation, and no other way.
