"""The row account with which every load ends: read = kept + merged + dropped."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

LISTED = 50_000
"""How many dropped rows are listed for each reason. All are counted."""


@dataclass
class Account:
    what: str
    read: int
    merged: int = 0
    notes: list[str] = field(default_factory=list)
    _counts: Counter[str] = field(default_factory=Counter)
    _dropped: list[pd.DataFrame] = field(default_factory=list)

    def drop(self, rows: pd.DataFrame, unwanted: Any, reason: str) -> pd.DataFrame:
        """Record the rows under the mask `unwanted`, and return the others. The index holds line numbers."""
        mask = np.asarray(unwanted, bool)
        if not len(positions := np.flatnonzero(mask)):
            return rows
        gone = rows.iloc[positions[:LISTED], :8]
        text = ["\t".join(map(str, row)) for row in gone.itertuples(index=False)]
        self._dropped.append(pd.DataFrame({"table": self.what, "line": gone.index, "reason": reason, "row": text}))
        self.skip(len(positions), reason)
        return rows[~mask]

    def skip(self, count: int, reason: str) -> None:
        """Count dropped rows without listing them."""
        if count:
            self._counts[reason] += int(count)

    def reasons(self) -> str:
        return "; ".join(f"{rows:,} {reason}" for reason, rows in self._counts.most_common())

    def dropped_rows(self) -> pd.DataFrame:
        return pd.concat(self._dropped or [pd.DataFrame(columns=["table", "line", "reason", "row"])])

    def summary(self, kept: int) -> dict[str, Any]:
        assert self.read == kept + self.merged + self._counts.total(), f"the account of {self.what} does not add up"
        counts = {"read": self.read, "kept": kept, "merged": self.merged, "dropped": dict(self._counts.most_common())}
        return {"what": self.what, **counts, "notes": self.notes}
