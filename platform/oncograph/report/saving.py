"""Writes an entry's tables and figures into a folder."""

from pathlib import Path

from oncograph.report.exports.formats import export
from oncograph.report.figures import save_figures
from oncograph.study.stored import Stored


def save_entry(stored: Stored, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in stored.items():
        export(table, folder / f"{name}.tsv")
    save_figures(stored, folder)
