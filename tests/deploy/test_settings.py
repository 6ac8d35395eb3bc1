"""What the environment may and may not say."""

import subprocess

import pytest
from launch import checks

from tests.deploy.compose import PROGRAMS

BUCKET = {"STORMDESK_S3_BUCKET": "documents", "STORMDESK_S3_ENDPOINT": "http://127.0.0.1:1"}
KEYS = {"STORMDESK_S3_ACCESS_KEY": "office", "STORMDESK_S3_SECRET_KEY": "secret"}


def check(folder, **variables):
    command = [*PROGRAMS["stormdesk"], "check", "--deploy", "--fail-level", "WARNING", "--data", folder]
    return subprocess.run(command, env=checks.without_live_office() | variables, capture_output=True, text=True)


def test_the_deployment_check_is_clean_behind_a_proxy_with_nothing_silenced(tmp_path):
    result = check(tmp_path, STORMDESK_HTTPS_PROXY="1", STORMDESK_ALLOWED_HOSTS="permits.sampleton.example")
    assert (result.returncode, result.stdout) == (0, "System check identified no issues (0 silenced).\n")


@pytest.mark.parametrize(
    ("variables", "told"),
    [
        (BUCKET, "also set STORMDESK_S3_ACCESS_KEY, STORMDESK_S3_SECRET_KEY."),
        (KEYS, "also set STORMDESK_S3_BUCKET, STORMDESK_S3_ENDPOINT."),
        ({**BUCKET, **KEYS, "STORMDESK_S3_ENDPOINT": "127.0.0.1:1"}, "must start with https://"),
    ],
)
def test_half_a_bucket_is_refused_before_anything_starts(tmp_path, variables, told):
    result = check(tmp_path, **variables)
    assert result.returncode and told in result.stderr
