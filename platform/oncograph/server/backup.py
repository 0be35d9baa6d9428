"""A whole workspace as one zip file, and back. Both copy plain files while the server is stopped."""

import glob
import json
import os
import shutil
import zipfile
import zlib
from pathlib import Path

from oncograph import progress
from oncograph.errors import InputError
from oncograph.files import FORMAT_VERSION, check_format, create_workspace, replacing
from oncograph.server.install import NEO4J_VERSION
from oncograph.server.local import LocalServer

_MANIFEST = "oncograph-backup.json"
# The system database is left out: it holds only the login, and a restored workspace gets a new one.
_GRAPH = ("neo4j/data/databases/neo4j/", "neo4j/data/transactions/neo4j/")
_FILES = ("store/", "figures/", "reports/", "report.html")


def write_backup(server: LocalServer, path: Path) -> None:
    """Write the archive. The caller has stopped the server and holds its lock."""
    workspace = server.workspace
    for abandoned in path.parent.glob(f".{'[0-9a-f]' * 8}.{glob.escape(path.name)}"):
        abandoned.unlink()
    found = [file for part in _GRAPH + _FILES for file in [workspace / part, *(workspace / part).rglob("*")]]
    files = [file for file in found if file.is_file()]
    with (
        progress.task("Writing the backup", sum(file.stat().st_size for file in files)) as advance,
        replacing(path) as draft,
    ):
        draft.touch(0o600)
        with zipfile.ZipFile(draft, "w", compresslevel=1, strict_timestamps=False) as archive:
            archive.writestr(_MANIFEST, json.dumps({"format": FORMAT_VERSION, "neo4j": NEO4J_VERSION}))
            for file in files:
                packing = zipfile.ZIP_STORED if file.suffix == ".parquet" else zipfile.ZIP_DEFLATED
                archive.write(file, file.relative_to(workspace), packing)
                advance(file.stat().st_size)


def _unpack(archive: zipfile.ZipFile, folder: Path) -> None:
    members = [name for name in archive.namelist() if name.startswith(_GRAPH + _FILES) and ".." not in name.split("/")]
    with progress.task("Unpacking the backup", len(members)) as advance:
        for name in members:
            with Path(archive.extract(name, folder)).open("rb") as unpacked:
                os.fsync(unpacked.fileno())
            advance(1)


def _restore(server: LocalServer, archive: zipfile.ZipFile, replace: bool) -> None:
    workspace = server.workspace
    check_format(json.loads(archive.read(_MANIFEST))["format"], "The backup")
    archive.getinfo(f"{_GRAPH[0]}neostore")
    create_workspace(workspace)
    with server.lock():
        held = [server.home / "data", server.restored, *(workspace / part for part in _FILES)]
        if not replace and any(path.exists() for path in held):
            raise InputError(
                f"{workspace} already holds data. Restore into a new folder (--workspace), or add --replace to "
                "discard what it holds."
            )
        draft = workspace / ".restoring"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        try:
            _unpack(archive, draft)
            server.stop()
            server.finish_restore()
            # Tables are named by their content, so the old graph loses nothing by these until it is itself replaced.
            (workspace / "store").mkdir(mode=0o700, exist_ok=True)
            for file in [file for file in draft.rglob("*") if file.is_file() and draft / "neo4j" not in file.parents]:
                target = workspace / file.relative_to(draft)
                target.parent.mkdir(parents=True, exist_ok=True)
                file.replace(target)
            (draft / "neo4j").chmod(0o700)
            (draft / "neo4j").rename(server.restored)
            server.finish_restore()
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def restore_backup(server: LocalServer, path: Path, replace: bool) -> None:
    """Make the workspace what the archive holds. It is unpacked and checked before anything is touched."""
    if not path.is_file():
        raise InputError(f"There is no file {path}. Check the path.")
    try:
        with zipfile.ZipFile(path) as archive:
            _restore(server, archive, replace)
    except (zipfile.BadZipFile, zlib.error, KeyError, json.JSONDecodeError):
        raise InputError(
            f"{path} is damaged, or was not written by `oncograph db backup`. Nothing was restored. Try another copy."
        ) from None
