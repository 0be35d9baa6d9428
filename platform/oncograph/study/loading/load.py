"""What every load does: skip what is unchanged, read the files, and store the result with its account."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

import pandas as pd
from pydantic import BaseModel, ConfigDict

from oncograph import progress
from oncograph.analytics.core.inputs import option
from oncograph.files import checksum, digest
from oncograph.graph.entry import Entry, Fragment
from oncograph.graph.schema import EntryKind
from oncograph.study.project import Project, Request
from oncograph_loaders.account import Account
from oncograph_loaders.genes.resolver import HUMAN, Resolver


@dataclass
class Loaded:
    fragment: Fragment
    accounts: list[tuple[Account, int]]
    """Each table's account, with the number of rows kept."""
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    details: dict[str, Any] = field(default_factory=dict)


class Load(BaseModel):
    """A kind of load. Its fields are its options; its docstring is its help."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
    kind: ClassVar[EntryKind] = "source"

    taxon: Annotated[int, option("The species, as an NCBI taxon id.")] = HUMAN

    def read(self, name: str, resolver: Resolver) -> Loaded:
        raise NotImplementedError

    def paths(self) -> list[Path]:
        values = [item for _, value in self for item in (value if isinstance(value, list) else [value])]
        return [value for value in values if isinstance(value, Path)]

    def with_paths(self, change: Any) -> Self:
        def apply(value: Any) -> Any:
            if isinstance(value, list):
                return [apply(item) for item in value]
            return change(value) if isinstance(value, Path) else value

        return self.model_copy(update={name: apply(value) for name, value in self})


def load(project: Project, method: str, options: Load, request: Request) -> tuple[Entry, bool]:
    """Carry out a load. Return its entry, and whether anything changed."""
    options = options.with_paths(lambda path: (request.base / path.expanduser()).resolve())
    checksums = {path: checksum(path) for path in options.paths()}
    fingerprint = digest([method, dict(options.with_paths(checksums.get))])
    old = project.entries().get(request.name)
    if old and old.fingerprint == fingerprint and project.is_whole(old):
        return old, False
    request.check_free(old, options.kind, is_rerun=old is not None and old.fingerprint == fingerprint)

    with progress.task(f"Reading {request.name}"):
        loaded = options.read(request.name, project.resolver(options.taxon))
    accounts = [account.summary(kept) for account, kept in loaded.accounts]
    entry = Entry(
        options.kind,
        request.name,
        method,
        fingerprint,
        options.model_dump(mode="json"),
        options.taxon,
        files={str(path): value for path, value in checksums.items()},
        details=loaded.details | {"accounts": accounts},
        study=request.study,
    )
    loaded.fragment.properties |= {"checksum": ",".join(checksums.values()), "account": json.dumps(accounts)}
    dropped = pd.concat([account.dropped_rows() for account, _ in loaded.accounts], ignore_index=True)
    return project.save(entry, loaded.tables | {"dropped": dropped}, loaded.fragment, old), True
