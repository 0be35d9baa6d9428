"""Entries: the sources, cohorts and runs that a workspace holds, and the part of the graph that each owns."""

import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Any

import pandas as pd

from oncograph.graph.schema import ENTRY_LABELS, EntryKind


@dataclass(frozen=True)
class Entry:
    """The record of one load or run. Entries of all kinds share one set of names."""

    kind: EntryKind
    name: str
    method: str
    """The method of a run, or what was loaded: `interactions`, `pathways`, `cohort` and so on."""
    fingerprint: str
    """Changes whenever anything that went into it does."""
    request: dict[str, Any]
    """The options as they were given, with defaults."""
    taxon: int
    inputs: dict[str, str] = field(default_factory=dict)
    """The fingerprint of each entry that it read."""
    files: dict[str, str] = field(default_factory=dict)
    """The checksum of each file that it read."""
    tables: dict[str, str] = field(default_factory=dict)
    """The file in the workspace's store for each of its tables."""
    details: dict[str, Any] = field(default_factory=dict)
    """What is particular to its kind: a row account, traits, findings, figures."""
    study: str | None = None
    created: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))
    revision: int = 0

    @property
    def node(self) -> str:
        return reference(ENTRY_LABELS[self.kind], self.name)

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    def is_outdated(self, entries: Mapping[str, "Entry"]) -> bool:
        """Tell whether something that it read, directly or not, has since been replaced."""
        pending, seen = [self], {self.name}
        while pending:
            for name, fingerprint in pending.pop().inputs.items():
                if name not in entries or entries[name].fingerprint != fingerprint:
                    return True
                if name not in seen:
                    seen.add(name)
                    pending.append(entries[name])
        return False


def reference(label: str, key: str) -> str:
    """Name a node for the writer."""
    return f"{label}:{key}"


def references(names: pd.Series, refer: Callable[[str], str]) -> pd.Categorical:
    """Turn a column of names into references, calling `refer` once for each distinct name."""
    codes, distinct = pd.factorize(names)
    merged, nodes = pd.factorize(pd.Index([refer(name) for name in distinct], dtype=object))
    return pd.Categorical.from_codes(merged[codes], nodes)


@dataclass(frozen=True)
class NodeBatch:
    labels: tuple[str, ...]
    """The schema's label, then any further ones."""
    table: pd.DataFrame
    """The column `key`, and properties."""


@dataclass(frozen=True)
class EdgeBatch:
    type: str
    starts: pd.Categorical
    ends: pd.Categorical
    properties: pd.DataFrame = field(default_factory=pd.DataFrame)


@dataclass
class Fragment:
    """What an entry adds to the graph, besides its own node."""

    properties: dict[str, Any] = field(default_factory=dict)
    """Properties of the entry's own node."""
    genes: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["id"]))
    """Every gene that its edges touch: `id`, and properties."""
    nodes: list[NodeBatch] = field(default_factory=list)
    edges: list[EdgeBatch] = field(default_factory=list)
