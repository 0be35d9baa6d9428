"""Backs a workspace up at a moment when its graph and its files agree, and restores one."""

from contextlib import ExitStack
from pathlib import Path

from oncograph.address import own_server
from oncograph.errors import InputError, ServerError
from oncograph.server.backup import restore_backup, write_backup
from oncograph.server.local import LocalServer
from oncograph.study.project import Project


def _private_server(project: Project) -> LocalServer:
    if own_server():
        raise InputError(
            "Backups cover the workspace's own server, but NEO4J_URI names yours. Unset it, or use `neo4j-admin "
            f"database dump` and `load` on that server and copy {project.folder} alongside."
        )
    return LocalServer(project.folder)


def _stop_between_writes(project: Project, server: LocalServer, held: ExitStack) -> None:
    """Wait for any write in progress, then stop the server and keep it stopped for as long as `held` lasts."""
    is_stopped = False
    try:
        with project.database.lock():
            held.enter_context(server.lock())
            server.stop()
            is_stopped = True
    except ServerError:
        # The graph's lock ends with the server, so releasing it is bound to fail.
        if not is_stopped:
            raise


def back_up(project: Project, path: Path, replace: bool) -> Path:
    server = _private_server(project)
    if not (server.home / "data").exists() and not server.restored.exists():
        raise InputError(f"{project.folder} holds no database to back up. Name the workspace with --workspace.")
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file, such as {path / 'backup.zip'}.")
    if path.exists() and not replace:
        raise InputError(f"{path} already exists. Add --replace to overwrite it, or choose another name.")
    was_running = server.process() is not None
    project.close()
    try:
        with ExitStack() as held:
            _stop_between_writes(project, server, held)
            write_backup(server, path)
    finally:
        project.close()
        if was_running:
            server.start()
    return path


def restore(project: Project, path: Path, replace: bool) -> None:
    project.close()
    restore_backup(_private_server(project), path, replace)
