"""For a job's child process, which must find the test's own database."""

import json
import os

from config.settings import *  # noqa: F403

DATABASES = {"default": json.loads(os.environ["TEST_JOB_DATABASE"])}
