"""For the benchmark's own process only: the same portal, with Django's admin beside it as the baseline."""

from typing import Any

from config import settings
from config.settings import *  # noqa: F403

INSTALLED_APPS = [*settings.INSTALLED_APPS, "django.contrib.admin.apps.SimpleAdminConfig"]
MIGRATION_MODULES = {"admin": None}  # The real server, which has no admin, would refuse a database with its tables.
ROOT_URLCONF = "config.benchmark_urls"
# An engine of its own, so that the baseline does not pay for the frame around our pages.
TEMPLATES: list[dict[str, Any]] = [  # type: ignore[no-redef]
    *settings.TEMPLATES,
    {
        "NAME": "stock",
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    },
]
