"""Settings from the environment. What an office decides for itself is in the database (`cases.models.Office`)."""

import os
from pathlib import Path
from typing import Any

import dj_database_url

from config import data_folder
from ordinance.law import BadParameters, for_town

_HERE = Path(__file__).resolve().parent
_INSTALLED = (_HERE / "templates").is_dir()  # The wheel carries templates and static inside this package.
_ASSETS = _HERE if _INSTALLED else _HERE.parent

DEMO = os.environ.get("STORMDESK_DEMO") == "1"
DATA_DIR = data_folder.locate(None if _INSTALLED else _HERE.parent, demo=DEMO)
SECRET_KEY = os.environ.get("STORMDESK_SECRET_KEY") or data_folder.secret_key(DATA_DIR)
DEBUG = False

TOWN_PARAMETERS = Path(_town).expanduser().resolve() if (_town := os.environ.get("STORMDESK_PARAMETERS")) else None
if TOWN_PARAMETERS:
    try:
        for_town(TOWN_PARAMETERS)
    except BadParameters as error:  # Better not to start than to count a deadline on another town's figures.
        raise SystemExit(str(error)) from None

# Links in mail are built from the office's own web address, never from a request's Host header.
ALLOWED_HOSTS = os.environ.get("STORMDESK_ALLOWED_HOSTS", "*").split(",")
BEHIND_HTTPS_PROXY = os.environ.get("STORMDESK_HTTPS_PROXY") == "1"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = BEHIND_HTTPS_PROXY
# Cookies ignore the port, so a demo beside a real office needs names of its own.
SESSION_COOKIE_NAME = "stormdesk_demo" if DEMO else "stormdesk"
X_FRAME_OPTIONS = "DENY"
CSRF_FAILURE_VIEW = "portal.errors.stale_form"

DATABASES: dict[str, Any]
if _url := os.environ.get("DATABASE_URL"):
    DATABASES = {"default": dj_database_url.parse(_url, conn_max_age=60, conn_health_checks=True)}
else:
    DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_DIR / "stormdesk.sqlite3",
            "OPTIONS": {
                # Without IMMEDIATE, two writers fail each other instead of taking turns.
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            },
        }
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# In the database, so that sign-in limits hold across processes and need no Redis.
CACHES = {"default": {"BACKEND": "django.core.cache.backends.db.DatabaseCache", "LOCATION": "cache"}}

REDIS_URL = os.environ.get("REDIS_URL", "")
OUTBOX_WAKER = "config.celery.wake" if REDIS_URL else "office.scheduler.wake"
DIGEST_GATHERER = "portal.today.digest.sections_for"

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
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
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "portal.middleware.security_headers",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "portal.middleware.ClosedByDefault",
]

ROOT_URLCONF = "config.urls"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "portal.context.page_frame",
            ],
            "builtins": ["django.templatetags.static", "portal.templatetags.stormdesk", "portal.templatetags.areas"],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
CRISPY_ALLOWED_TEMPLATE_PACKS = CRISPY_TEMPLATE_PACK = "bootstrap5"

STATIC_URL = "/static/"
STATIC_DIR = _ASSETS / "static"
STATICFILES_DIRS = [STATIC_DIR]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 3600

MEDIA_ROOT = DATA_DIR / "documents"
UPLOAD_LIMIT_MB = 250
FILE_UPLOAD_HANDLERS = ["portal.uploads.LimitedUploadHandler"]
FILE_UPLOAD_PERMISSIONS = 0o600

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "portal.public.sign_in.Adapter"
ACCOUNT_FORMS = {"signup": "portal.public.sign_in.SignUpForm", "login": "portal.public.sign_in.SignInForm"}
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
# An address grants nothing (access comes from invitations), and sign-up must work before mail does.
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_SESSION_REMEMBER = True

LANGUAGE_CODE = "en-us"
USE_I18N = False
USE_TZ = True
TIME_ZONE = os.environ.get("STORMDESK_TIME_ZONE", "America/Chicago")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {name: {"level": "ERROR"} for name in ("django.request", "fontTools", "pypdf", "waitress.queue")},
}
