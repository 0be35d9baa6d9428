"""Checks that this machine can run the private server."""

import os
import platform
import shutil
from collections.abc import Iterator

import psutil

from oncograph.files import cache_folder
from oncograph.server import install
from oncograph.server.java import find_java, java_version
from oncograph.server.local import LocalServer


def checkup(server: LocalServer) -> Iterator[tuple[bool, str]]:
    """Yield, for each check, whether it passed and what was found."""
    yield True, f"Python {platform.python_version()} on {platform.system()}, {os.cpu_count()} cores"
    memory = psutil.virtual_memory().total / 1e9
    yield memory >= 2, f"{memory:.0f} GB of memory (2 needed)"
    for what, folder in (("Workspace", server.workspace), ("Cache", cache_folder())):
        existing = next(parent for parent in (folder, *folder.parents) if parent.exists())
        free, writable = shutil.disk_usage(existing).free / 1e9, os.access(existing, os.W_OK)
        yield (
            writable and free >= 1,
            f"{what} {folder}: {'' if writable else 'not '}writable, {free:.1f} GB free (1 needed)",
        )
    java = find_java()
    yield (
        True,
        f"Java {java_version(java)} at {java}" if java else "No Java 17 or 21; the first start downloads one",
    )
    if damaged := install.damaged_jars():
        yield (
            False,
            f"{damaged[0]} does not match its pinned checksum. Delete it, and the next start fetches it again.",
        )
    else:
        state = "installed, checksums match" if install.is_installed() else "the first start downloads it"
        yield True, f"Neo4j {install.NEO4J_VERSION}: {state}"
