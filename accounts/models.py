from collections.abc import Iterable
from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models


class Role(models.TextChoices):
    CLERK = "clerk"
    REVIEWER = "reviewer"
    INSPECTOR = "inspector"
    ADMINISTRATOR = "administrator"


class UserManager(BaseUserManager["User"]):
    def holding(self, *roles: Role) -> "models.QuerySet[User]":
        any_role = models.Q(*((f"is_{role}", True) for role in roles), _connector=models.Q.OR)
        return self.filter(any_role, is_active=True).order_by("name") if roles else self.none()


class User(AbstractBaseUser):
    email = models.EmailField(unique=True)
    name = models.CharField(max_length=200)
    is_active = models.BooleanField(default=True)
    is_clerk = models.BooleanField(default=False)
    is_reviewer = models.BooleanField(default=False)
    is_inspector = models.BooleanField(default=False)
    is_administrator = models.BooleanField(default=False)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"
    REQUIRED_FIELDS = ["name"]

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


class StaffInvitation(models.Model):
    email = models.EmailField()
    name = models.CharField(max_length=200)
    roles = models.JSONField()
    digest = models.CharField(max_length=64, unique=True)
    invited_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    expires_at = models.DateTimeField()
    used = models.BooleanField(default=False)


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
