"""From a cancer cohort and public knowledge to network biomarkers, in Neo4j."""

from importlib import import_module
from os import PathLike
from types import ModuleType
from typing import TYPE_CHECKING

from oncograph.errors import InputError, OncographError, ServerError

if TYPE_CHECKING:
    from oncograph.workspace import Workspace

__all__ = ["InputError", "OncographError", "ServerError", "open"]


def open(path: str | PathLike[str] | None = None, *, scheduler: str | None = None) -> "Workspace":
    """Open a workspace: `path`, else `$ONCOGRAPH_WORKSPACE`, else `./oncograph-workspace`.

    With `scheduler`, the address of a Dask scheduler, resampling runs on that cluster.
    """
    from oncograph.workspace import Workspace

    workspace = Workspace(path)
    workspace.project.scheduler = scheduler or workspace.project.scheduler
    return workspace


def __getattr__(name: str) -> ModuleType:
    if name == "analytics":
        return import_module("oncograph.analytics")
    raise AttributeError(name)
