from collections.abc import Iterable
from typing import ClassVar

from allauth.mfa.models import Authenticator
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils.crypto import salted_hmac
from django.utils.functional import cached_property


class Role(models.TextChoices):
    CLERK = "clerk"
    REVIEWER = "reviewer"
    INSPECTOR = "inspector"
    ADMINISTRATOR = "administrator"


_IS_STAFF = models.Q(*((f"is_{role}", True) for role in Role), _connector=models.Q.OR)


class UserManager(BaseUserManager["User"]):
    def holding(self, *roles: Role) -> "models.QuerySet[User]":
        any_role = models.Q(*((f"is_{role}", True) for role in roles), _connector=models.Q.OR)
        staff = self.filter(_IS_STAFF)  # SQLite uses a partial index only if the query repeats its condition.
        return staff.filter(any_role, is_active=True).order_by("name") if roles else self.none()

    def with_two_factor(self) -> "models.QuerySet[User]":
        """Answers `has_two_factor` and `office_requires_two_factor` in the same query."""
        return self.annotate(  # type: ignore[no-redef]
            has_two_factor=models.Exists(Authenticator.objects.filter(user=models.OuterRef("pk"))),
            office_requires_two_factor=models.Exists(SignInPolicy.objects.filter(two_factor_for_staff=True)),
        )


class User(AbstractBaseUser):
    email = models.EmailField(unique=True)
    email_confirmed = models.BooleanField(default=False)  # They opened a link that was mailed to it.
    name = models.CharField(max_length=200)
    is_active = models.BooleanField(default=True)
    is_clerk = models.BooleanField(default=False)
    is_reviewer = models.BooleanField(default=False)
    is_inspector = models.BooleanField(default=False)
    is_administrator = models.BooleanField(default=False)
    sign_in_round = models.PositiveIntegerField(default=0)  # Raising it signs them out everywhere.

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"
    REQUIRED_FIELDS = ["name"]

    class Meta:
        indexes = [models.Index(fields=["name"], condition=_IS_STAFF, name="staff_by_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def roles(self) -> list[Role]:
        return [role for role in Role if getattr(self, f"is_{role}")]

    def set_roles(self, roles: Iterable[str]) -> None:
        chosen = set(roles)
        for role in Role:
            setattr(self, f"is_{role}", role in chosen)

    def holds(self, *roles: Role) -> bool:
        return self.is_active and any(role in roles for role in self.roles)

    @cached_property
    def has_two_factor(self) -> bool:
        return Authenticator.objects.filter(user=self).exists()

    @cached_property
    def office_requires_two_factor(self) -> bool:
        return SignInPolicy.objects.filter(two_factor_for_staff=True).exists()

    @property
    def must_use_two_factor(self) -> bool:
        return bool(self.roles) and self.office_requires_two_factor

    @property
    def owes_two_factor(self) -> bool:
        """Until they set it up, nothing opens for them: no page, API token or calendar feed."""
        return self.must_use_two_factor and not self.has_two_factor

    def _get_session_auth_hash(self, secret: str | None = None) -> str:
        signed = f"{self.sign_in_round}:{self.password}"
        return salted_hmac("session", signed, secret, algorithm="sha256").hexdigest()


class SignInPolicy(models.Model):
    """One row, once an administrator has chosen."""

    two_factor_for_staff = models.BooleanField(default=False)


class Tally(models.Model):
    """How often one address or account has tried one thing lately. See `accounts.rate_limits`."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveIntegerField(default=0)
    ends_at = models.DateTimeField()


class StaffInvitation(models.Model):
    email = models.EmailField()
    name = models.CharField(max_length=200)
    roles = models.JSONField()
    digest = models.CharField(max_length=64, unique=True)
    invited_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    expires_at = models.DateTimeField()
    used = models.BooleanField(default=False)

    @property
    def mail_key(self) -> str:
        return f"staff-invitation:{self.pk}:"


class AddressLink(models.Model):
    """Confirms an account's address, or moves the account to another, for whoever can read that mailbox."""

    user = models.ForeignKey(User, models.PROTECT, related_name="address_links")
    email = models.EmailField()
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    used = models.BooleanField(default=False)

    @property
    def mail_key(self) -> str:
        return f"address:{self.pk}:"


class ApiToken(models.Model):
    """Lets a program read what its user can. Only the digest is stored."""

    user = models.ForeignKey(User, models.PROTECT, related_name="api_tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    made_on = models.DateField()
    last_used_on = models.DateField(null=True)
    revoked_on = models.DateField(null=True)
    revoked_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]
