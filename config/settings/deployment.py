"""Where this office runs: its folder, hosts, database, broker and documents, all from the environment."""

import os
from pathlib import Path
from typing import Any

import dj_database_url

from config import data_folder
from ordinance.law import BadParameters, for_town

_HERE = Path(__file__).resolve().parent.parent
_INSTALLED = (_HERE / "templates").is_dir()  # The wheel carries templates and static inside this package.
ASSETS_DIR = _HERE if _INSTALLED else _HERE.parent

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

MEDIA_ROOT = DATA_DIR / "documents"
FILE_UPLOAD_PERMISSIONS = 0o600

TIME_ZONE = os.environ.get("STORMDESK_TIME_ZONE", "America/Chicago")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {name: {"level": "ERROR"} for name in ("django.request", "fontTools", "pypdf", "waitress.queue")},
}
