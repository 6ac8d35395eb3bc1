"""Where this office runs: its folder, hosts, database, broker and documents, all from the environment."""

import os
import sys
from pathlib import Path
from typing import Any

import dj_database_url

from config import data_folder, network_drives, pango
from ordinance.towns import BadParameters, for_town

_HERE = Path(__file__).resolve().parent.parent
_INSTALLED = (_HERE / "templates").is_dir()  # The wheel carries templates, static and docs inside this package.
ASSETS_DIR = _HERE if _INSTALLED else _HERE.parent

DEMO = os.environ.get("STORMDESK_DEMO") == "1"
DATA_DIR = data_folder.locate(None if _INSTALLED else _HERE.parent, demo=DEMO)
_SQLITE_FILE = DATA_DIR / "stormdesk.sqlite3"
DATABASE_ON_A_SHARE = not os.environ.get("DATABASE_URL") and network_drives.check(
    _SQLITE_FILE
)  # Before anything is written.
SECRET_KEY = os.environ.get("STORMDESK_SECRET_KEY") or data_folder.secret_key(DATA_DIR)
DEBUG = False

# `stormdesk restore` leaves these two files. The keys still open what was encrypted before a move.
_EARLIER_KEYS, _RESTORED_TOWN = DATA_DIR / "earlier-keys", DATA_DIR / "parameters.toml"
SECRET_KEY_FALLBACKS = _EARLIER_KEYS.read_text("utf-8").splitlines() if _EARLIER_KEYS.exists() else []
_town = os.environ.get("STORMDESK_PARAMETERS") or (_RESTORED_TOWN if _RESTORED_TOWN.exists() else None)
TOWN_PARAMETERS = Path(_town).expanduser().resolve() if _town else None
if TOWN_PARAMETERS:
    try:
        for_town(TOWN_PARAMETERS)
    except BadParameters as error:  # Better not to start than to count a deadline on another town's figures.
        raise SystemExit(str(error)) from None

# Links in mail are built from the office's own web address, never from a request's Host header.
ALLOWED_HOSTS = os.environ.get("STORMDESK_ALLOWED_HOSTS", "").replace(",", " ").split() or ["*"]
BEHIND_HTTPS_PROXY = os.environ.get("STORMDESK_HTTPS_PROXY") == "1"
PUBLIC_ADDRESS = f"https://{ALLOWED_HOSTS[0]}" if BEHIND_HTTPS_PROXY and ALLOWED_HOSTS[0][0] not in "*." else ""
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = BEHIND_HTTPS_PROXY
SECURE_REDIRECT_EXEMPT = ["^healthz$"]  # Asked from beside the server, not through the proxy.
SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60 if BEHIND_HTTPS_PROXY else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = BEHIND_HTTPS_PROXY
# Cookies ignore the port, so a demo beside a real office needs names of its own.
SESSION_COOKIE_NAME = "stormdesk_demo" if DEMO else "stormdesk"

DATABASES: dict[str, Any]
if _url := os.environ.get("DATABASE_URL"):
    DATABASES = {"default": dj_database_url.parse(_url, conn_max_age=60, conn_health_checks=True)}
    if DATABASES["default"]["ENGINE"] == "django.db.backends.postgresql":
        DATABASES["default"]["ENGINE"] = "config.postgresql"
    # A database that is away gets a page, not a hang.
    DATABASES["default"]["OPTIONS"] = {"connect_timeout": 10} | DATABASES["default"].get("OPTIONS", {})
else:
    DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    DATABASES = {
        "default": {
            "ENGINE": "config.sqlite3",
            "NAME": _SQLITE_FILE,
            "CONN_MAX_AGE": None,  # Each new connection parses the whole schema.
            "OPTIONS": {
                # Without IMMEDIATE, two writers fail each other instead of taking turns.
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            },
        }
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# In the database, so that a used two-factor code is known to every process, with no need of Redis.
CACHES = {"default": {"BACKEND": "django.core.cache.backends.db.DatabaseCache", "LOCATION": "cache"}}

REDIS_URL = os.environ.get("REDIS_URL", "")
OUTBOX_WAKER = "config.celery.wake" if REDIS_URL else "office.scheduler.wake"
JOB_WAKER = "config.celery.wake_for_jobs" if REDIS_URL else "office.scheduler.wake_for_jobs"
_job_memory = os.environ.get("STORMDESK_JOB_MEMORY_MB") or "750"
if not _job_memory.isdecimal() or int(_job_memory) < 250:
    raise SystemExit("STORMDESK_JOB_MEMORY_MB must be a whole number of megabytes, 250 or more.")
JOB_MEMORY_MB = int(_job_memory)

BACKUP_DIR = Path(_backups).expanduser().resolve() if (_backups := os.environ.get("STORMDESK_BACKUPS")) else None

MEDIA_ROOT = DATA_DIR / "documents"
FILE_UPLOAD_PERMISSIONS = 0o600
STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "cases.stores.disk.DiskStore"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
# All four are required. Without keys of its own, boto3 would go looking for some, as far as a metadata address.
_BUCKET = {
    "bucket_name": "STORMDESK_S3_BUCKET",
    "endpoint_url": "STORMDESK_S3_ENDPOINT",
    "access_key": "STORMDESK_S3_ACCESS_KEY",
    "secret_key": "STORMDESK_S3_SECRET_KEY",
}
if any(map(os.environ.get, _BUCKET.values())):
    if _unset := [name for name in _BUCKET.values() if not os.environ.get(name)]:
        raise SystemExit(f"To keep documents in a bucket, also set {', '.join(_unset)}.")
    if not os.environ["STORMDESK_S3_ENDPOINT"].startswith(("https://", "http://")):
        raise SystemExit("STORMDESK_S3_ENDPOINT must start with https:// or http://.")
    STORAGES["default"] = {
        "BACKEND": "cases.stores.bucket.BucketStore",
        "OPTIONS": {
            **{option: os.environ[name] for option, name in _BUCKET.items()},
            "region_name": os.environ.get("STORMDESK_S3_REGION") or "us-east-1",
            "security_token": None,
            "session_profile": None,
        },
    }

TIME_ZONE = os.environ.get("STORMDESK_TIME_ZONE") or "America/Chicago"

if sys.platform == "win32":
    pango.point_to()

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        name: {"level": "ERROR"}
        for name in ("django.request", "fontTools", "pikepdf", "waitress.queue", "weasyprint.progress")
    },
}
