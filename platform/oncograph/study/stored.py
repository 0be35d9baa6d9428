"""A stored source, cohort or run, as Python users and the command line see it."""

from collections.abc import Iterator, Mapping
from html import escape
from typing import Any

import pandas as pd

from oncograph.graph import reads
from oncograph.graph.entry import Entry
from oncograph.study.project import Project
from oncograph.study.querying.entry_edges import graph_edges


class Stored(Mapping[str, pd.DataFrame]):
    """An entry's tables by name, with its record."""

    def __init__(self, project: Project, entry: Entry, changed: bool = False) -> None:
        self.project = project
        self.entry = entry
        self.changed = changed
        """Whether the call that returned it had to do the work."""

    def __getitem__(self, table: str) -> pd.DataFrame:
        return self.project.table(self.entry, table)

    def __contains__(self, table: object) -> bool:
        return table in self.entry.tables

    def __iter__(self) -> Iterator[str]:
        return iter(self.entry.tables)

    def __len__(self) -> int:
        return len(self.entry.tables)

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def parameters(self) -> dict[str, Any]:
        """Every effective option."""
        return dict(self.entry.details.get("parameters", self.entry.request))

    def edges(self) -> pd.DataFrame:
        """Give its network: the table `edges` if it has one, and otherwise the edges that it put in the graph."""
        if "edges" in self:
            return self["edges"]
        return self.project.database.read(lambda: graph_edges(self.project.database.connection, self.entry))

    def main_table(self) -> pd.DataFrame:
        """Give a run's chief result, a cohort's first layer, or a source's edges or memberships."""
        if self.entry.kind != "source":
            return self[next(iter(self.entry.details.get("layers") or self))]
        if "gene_sets" not in self.entry.details:
            return self.edges()
        database = self.project.database
        sets, members, _ = database.read(lambda: reads.gene_sets(database.connection, self.name))
        named = sets[["gene_set", "name"]].merge(members, on="gene_set")
        return named.sort_values(["gene_set", "gene"], ignore_index=True)

    def gene_table(self) -> pd.DataFrame:
        """Give the table that best says which genes it groups or picks."""
        name = next((name for name in ("membership", "hubs", "genes") if name in self), None)
        if "edges" in self and "regulator" in self["edges"]:
            name = "edges"
        return self[name] if name else self.main_table()

    def summary(self) -> list[str]:
        """Say what it holds: a load's row account and traits, or a run's findings and caveats."""
        details, lines = self.entry.details, []
        for account in details.get("accounts", ()):
            reasons = "; ".join(f"{rows:,} {reason}" for reason, rows in account["dropped"].items())
            lines.append(
                f"{account['what']}: {account['read']:,} rows read = {account['kept']:,} kept + {account['merged']:,} "
                f"merged + {sum(account['dropped'].values()):,} dropped{f' ({reasons})' if reasons else ''}"
            )
            lines += [f"  {note}" for note in account["notes"]]
        for kind in ("numeric", "ordered", "unordered", "survival"):
            traits = [
                f"{name} ({' < '.join(about['levels'])})" if kind == "ordered" else name
                for name, about in details.get("traits", {}).items()
                if about["type"] == kind
            ]
            lines += [f"{kind.capitalize()} traits: {', '.join(traits)}"] if traits else []
        return [
            *lines,
            *details.get("findings", ()),
            *(f"Note: {text}" for text in details.get("caveats", ())),
        ]

    def __repr__(self) -> str:
        return "\n".join([f"{self.entry.kind} '{self.name}'", *self.summary(), f"Tables: {', '.join(self)}"])

    def _repr_html_(self) -> str:
        lines = "".join(f"<li>{escape(line)}</li>" for line in self.summary())
        head = f"<b>{escape(self.name)}</b> ({escape(self.entry.method)})<ul>{lines}</ul>"
        preview = self.main_table().to_html(max_rows=10, max_cols=12, index=False) if self.entry.kind == "run" else ""
        return f"{head}{preview}<p>Tables: {escape(', '.join(self))}</p>"
