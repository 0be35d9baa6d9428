"""The row account with which every load ends: read = kept + merged + dropped."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd


@dataclass
class Account:
    what: str
    read: int
    merged: int = 0
    notes: list[str] = field(default_factory=list)
    _dropped: list[pd.DataFrame] = field(default_factory=list)

    def drop(self, rows: pd.DataFrame, unwanted: Any, reason: str) -> pd.DataFrame:
        """Record the rows under the mask `unwanted`, and return the others. The index holds line numbers."""
        if (gone := rows[unwanted]).empty:
            return rows
        text = ["\t".join(map(str, row[:8])) for row in gone.itertuples(index=False)]
        self._dropped.append(pd.DataFrame({"table": self.what, "line": gone.index, "reason": reason, "row": text}))
        return rows[~unwanted]

    def dropped_rows(self) -> pd.DataFrame:
        return pd.concat(self._dropped or [pd.DataFrame(columns=["table", "line", "reason", "row"])])

    def summary(self, kept: int) -> dict[str, Any]:
        dropped = {str(reason): int(rows) for reason, rows in self.dropped_rows()["reason"].value_counts().items()}
        assert self.read == kept + self.merged + sum(dropped.values()), f"the account of {self.what} does not add up"
        counts = {"read": self.read, "kept": kept, "merged": self.merged, "dropped": dropped}
        return {"what": self.what, **counts, "notes": self.notes}
