"""Matrices and result tables on disk, as Parquet files named by their content."""

import hashlib
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from oncograph.errors import OncographError
from oncograph.files import replacing


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def put(self, table: pd.DataFrame) -> str:
        content = table.to_parquet()
        path = self.folder / f"{hashlib.sha256(content).hexdigest()[:32]}.parquet"
        if not path.exists():
            self.folder.parent.mkdir(mode=0o700, exist_ok=True)
            with replacing(path) as draft:
                draft.write_bytes(content)
        return path.name

    def has(self, name: str) -> bool:
        return (self.folder / name).exists()

    def get(self, name: str) -> pd.DataFrame:
        if not self.has(name):
            raise OncographError(
                f"The graph refers to a table that {self.folder} lacks. "
                "Use the workspace that wrote it (--workspace), or repeat that load or run here."
            )
        return pd.read_parquet(self.folder / name)

    def keep_only(self, names: Collection[str]) -> None:
        for path in self.folder.glob("*.parquet"):
            if path.name not in names:
                path.unlink()
