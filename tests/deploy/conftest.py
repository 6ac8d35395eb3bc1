import json
import secrets
from pathlib import Path

import boto3
import pytest
from botocore.exceptions import BotoCoreError, ClientError
from launch import servers

from tests.deploy.office import wait_until
from tests.mail_server import MailServer


@pytest.fixture
def mail_server():
    with MailServer() as server:
        yield server


class Bucket:
    """A bucket on a real S3 server, SeaweedFS, which listens on 127.0.0.1 only."""

    def __init__(self, folder: Path):
        keys = {"accessKey": "stormdesk", "secretKey": secrets.token_hex()}
        account = {"name": "office", "credentials": [keys], "actions": ["Admin", "Read", "Write", "List"]}
        (folder / "s3.json").write_text(json.dumps({"identities": [account]}))
        parts = ("master", "volume", "filer", "s3")
        ports = {f"{part}.port{kind}": servers.free_port() for part in parts for kind in ("", ".grpc")}
        command = ["weed", "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"]
        command += ["-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", "-master.peers=none", "-volume.minFreeSpace=0"]
        command += ["-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock", "-volume.max=100"]
        command += [f"-{option}={port}" for option, port in ports.items()]
        self.server = servers.Server(command, folder, "Start Seaweed S3 API Server")
        self.options = {
            "endpoint_url": f"http://127.0.0.1:{ports['s3.port']}",
            "bucket_name": "documents",
            "access_key": keys["accessKey"],
            "secret_key": keys["secretKey"],
            "region_name": "us-east-1",
        }
        self.variables = {
            "STORMDESK_S3_ENDPOINT": self.options["endpoint_url"],
            "STORMDESK_S3_BUCKET": "documents",
            "STORMDESK_S3_ACCESS_KEY": keys["accessKey"],
            "STORMDESK_S3_SECRET_KEY": keys["secretKey"],
        }
        self.client = boto3.client(
            "s3",
            "us-east-1",
            endpoint_url=self.options["endpoint_url"],
            aws_access_key_id=keys["accessKey"],
            aws_secret_access_key=keys["secretKey"],
        )

    def create(self):
        try:
            return self.client.create_bucket(Bucket="documents")
        except (BotoCoreError, ClientError):
            return None

    def paths(self):
        return {each["Key"] for each in self.client.list_objects_v2(Bucket="documents").get("Contents", [])}


@pytest.fixture(scope="module")
def bucket(tmp_path_factory):
    made = Bucket(tmp_path_factory.mktemp("s3"))
    try:
        made.server.start()
        wait_until(made.create, "the S3 server takes requests")
        yield made
    finally:
        made.server.kill()  # Asked to stop, it lingers for ten seconds.
