"""Writes an entry's tables and figures into a folder."""

from pathlib import Path

from oncograph.study.stored import Stored


def save_entry(stored: Stored, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in stored.items():
        table.to_csv(folder / f"{name}.tsv", sep="\t", index=table.index.name is not None)
