"""What one run has read: entries, files, and the graph nodes that names in its result stand for."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from oncograph.errors import InputError, NothingToTest
from oncograph.files import checksum
from oncograph.graph.entry import Entry, reference
from oncograph.graph.schema import EntryKind
from oncograph.study.project import Project, ancestors, find
from oncograph_loaders.genes.resolver import HUMAN, Resolver


class Scope:
    def __init__(self, project: Project, base: Path) -> None:
        self.project = project
        self.base = base
        self.entries = project.database.entries()
        self.used: dict[str, Entry] = {}
        self.files: dict[str, str] = {}
        self.nodes: dict[str, dict[str, str]] = defaultdict(dict)
        self.traits: list[str] = []
        """The traits that it read, as COHORT/TRAIT."""
        self.layers: list[str] = []
        """The layers that it read, as COHORT/LAYER."""
        self.caveats: list[str] = []

    @property
    def taxon(self) -> int:
        return next((entry.taxon for entry in self.used.values()), HUMAN)

    @property
    def resolver(self) -> Resolver:
        return self.project.resolver(self.taxon)

    def use(self, name: str, *kinds: EntryKind) -> Entry:
        entry = find(self.entries, name, *kinds)
        if self.used and entry.taxon != self.taxon:
            raise InputError(
                f"'{name}' is of taxon {entry.taxon} and '{next(iter(self.used))}' of taxon {self.taxon}. "
                "One run cannot mix species."
            )
        if entry.is_outdated(self.entries):
            raise InputError(f"The run '{name}' rests on data that has since been replaced. Run it again first.")
        self.used[name] = entry
        if cause := entry.details.get("values", {}).get("nothing_to_test"):
            raise NothingToTest(cause)
        return entry

    def table(self, run: str, name: str) -> pd.DataFrame:
        return self.project.table(self.use(run, "run"), name)

    def traits_behind(self, runs: Iterable[Entry], cohort: str | None) -> list[str]:
        """List the cohort's traits that these runs read, directly or not."""
        earlier = (entry for run in runs for entry in ancestors(run, self.entries))
        read = {trait.partition("/") for entry in earlier for trait in entry.details.get("traits_read", ())}
        return sorted(name for owner, _, name in read if owner == cohort)

    def circular_traits(self) -> list[str]:
        """List the runs read as traits whose subtypes were found in the very layers that this run read."""

        def sources(run: Entry) -> set[str]:
            return {layer for entry in ancestors(run, self.entries) for layer in entry.details.get("layers_read", ())}

        made_by_runs = [self.used[name] for layer in self.layers if (name := layer.partition("/")[2]) in self.used]
        layers = set(self.layers).union(*map(sources, made_by_runs))
        traits = dict.fromkeys(trait.partition("/")[2] for trait in self.traits)
        return [name for name in traits if name in self.used and sources(self.used[name]) & layers]

    def file(self, text: str) -> Path | None:
        """Give the file that `text` names, if there is one, and record its checksum."""
        path = (self.base / Path(text).expanduser()).resolve()
        if len(text) > 250 or not path.is_file():
            return None
        self.files[str(path)] = checksum(path)
        return path

    def know(self, kind: str, label: str, owner: str, names: Iterable[str]) -> None:
        """Let results refer to `owner`'s nodes, as OWNER/NAME or, for the first owner of a name, as NAME."""
        for name in names:
            node = reference(label, f"{owner}/{name}")
            self.nodes[kind].setdefault(name, node)
            self.nodes[kind][f"{owner}/{name}"] = node
