import json
import stat
import subprocess
import time
import zipfile

import pytest

import oncograph
from oncograph import InputError, OncographError
from oncograph.server.local import LocalServer
from small_study import census, write_interactions, write_study
from support import COMMAND, run_command


def test_round_trip_with_kills(private, tmp_path):
    write_study(tmp_path)
    private.load("interactions", write_interactions(tmp_path / "many.txt", 400, 20_000), name="ppi")
    private.load("cohort", name="patients", expression=tmp_path / "expression.tsv", clinical=tmp_path / "clinical.tsv")
    genes, before = private.analyze("limma", name="grade", trait="grade")["genes"], census(private)
    server, backup, where = LocalServer(private.path), tmp_path / "out/backup.zip", ["--workspace", private.path]
    password = server.address().password

    killed = subprocess.Popen([COMMAND, "db", "backup", backup, *where])
    while not list(backup.parent.glob(".*")):
        assert killed.poll() is None
        time.sleep(0.001)
    killed.kill()
    killed.wait()
    assert not backup.exists()

    # The kill left the server stopped, and so does a backup that finds it so.
    assert "Wrote" in run_command("db", "backup", backup, *where).stdout
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600 and list(backup.parent.iterdir()) == [backup]
    with zipfile.ZipFile(backup) as archive:
        assert not any(password.encode() in archive.read(name) for name in archive.namelist())
    with pytest.raises(InputError, match="already exists"):
        private.backup(backup)
    assert "--replace" in run_command("db", "restore", backup, *where, status=1).stderr

    content = bytearray(backup.read_bytes())
    content[len(content) // 2] ^= 0xFF
    (damaged := tmp_path / "damaged.zip").write_bytes(content)
    with pytest.raises(InputError, match="damaged"):
        private.restore(damaged, replace=True)
    assert census(private) == before

    private.delete("patients", cascade=True)
    private.restore(backup, replace=True)
    # As if killed after the commit, with the old database half removed.
    server.home.rename(server.restored)
    (server.home / "data").mkdir(parents=True)
    assert census(private) == before and private["grade"]["genes"].equals(genes)
    assert not private.analyze("limma", name="grade", trait="grade").changed
    private.delete("ppi")

    with oncograph.open(tmp_path / "fresh") as fresh:
        fresh.restore(backup)
    assert len(list(fresh.path.glob("store/*/*.parquet"))) >= 3 and not (fresh.path / "neo4j/password").exists()


def test_what_cannot_be_backed_up_or_restored(private, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="no database"):
        private.backup(tmp_path / "backup.zip")
    with zipfile.ZipFile(newer := tmp_path / "newer.zip", "w") as archive:
        archive.writestr("oncograph-backup.json", json.dumps({"format": 99}))
    with pytest.raises(OncographError, match="Upgrade"):
        private.restore(newer)
    (text := tmp_path / "text.zip").write_text("no zip")
    with pytest.raises(InputError, match="not written by"):
        private.restore(text)
    monkeypatch.setenv("NEO4J_URI", "bolt://never-contacted.invalid")
    with pytest.raises(InputError, match="neo4j-admin"):
        private.restore(newer)
    assert not private.path.exists()
