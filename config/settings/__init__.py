"""Settings from the environment. What an office decides for itself is in the database (`cases.models.Office`)."""

from config.settings.deployment import *  # noqa: F403
from config.settings.pages import *  # noqa: F403
from config.settings.security import *  # noqa: F403

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "crispy_forms",
    "crispy_bootstrap5",
    "config",
    "accounts",
    "cases",
    "permits",
    "reviews",
    "enforcement",
    "office",
    "portal",
]

MIDDLEWARE = [
    "portal.shared.middleware.security_headers",  # First, so that static files and redirects get them too.
    "django.middleware.security.SecurityMiddleware",
    "portal.shared.compression.CompressedStaticFiles",
    "portal.shared.compression.CompressedPages",
    "portal.shared.context.one_office_a_page",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "portal.shared.middleware.without_nuls",
    "portal.shared.throttle.SayWhenToRetry",
    "portal.shared.middleware.ClosedByDefault",
]

ROOT_URLCONF = "config.urls"
