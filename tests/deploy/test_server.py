import os
import tempfile
import time

from config.server import listen


def test_uploads_that_a_killed_process_left_are_cleared_after_a_day(settings, tmp_path, monkeypatch):
    settings.DATA_DIR = tmp_path
    monkeypatch.setattr(tempfile, "tempdir", tempfile.tempdir)  # The server moves it.
    (spool := tmp_path / "incoming").mkdir()
    for name, hours in {"abandoned": 25, "arriving": 23}.items():
        (spool / name).touch()
        os.utime(spool / name, (time.time() - hours * 3600,) * 2)
    server = listen("127.0.0.1", 0)
    server.task_dispatcher.shutdown()
    server.close()
    assert [path.name for path in spool.iterdir()] == ["arriving"]
