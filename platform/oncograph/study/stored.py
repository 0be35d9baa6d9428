"""A stored source, cohort or run, as Python users and the command line see it."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from oncograph.graph.entry import Entry
from oncograph.study.project import Project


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
