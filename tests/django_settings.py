import atexit
import os
import shutil
import tempfile

_data = tempfile.mkdtemp(prefix="stormdesk-tests-")
atexit.register(shutil.rmtree, _data, ignore_errors=True)
# A live office's variables would aim the tests at its bucket, broker or backups.
for _name in [name for name in os.environ if name.startswith(("STORMDESK_", "REDIS_URL"))]:
    del os.environ[_name]
os.environ["STORMDESK_DATA"] = _data
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"

from config.settings import *  # noqa: E402, F403
from config.settings import DATA_DIR, DATABASES, MIDDLEWARE  # noqa: E402

MIDDLEWARE = ["tests.village.Postman", *MIDDLEWARE]
DISK_WARNING_MB = DISK_RESERVE_MB = 0  # So that no test depends on how full this machine is.
JOB_WAKER = "office.jobs.running.run_waiting"  # At once, in the test's own process.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, as in an office, so that threads in a test really contend for it.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"
else:
    DATABASES["default"]["CONN_MAX_AGE"] = 0
