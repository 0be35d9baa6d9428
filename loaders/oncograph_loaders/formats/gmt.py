"""GMT: one set a line, as name, description and members."""

import re
from pathlib import Path

import pandas as pd

from oncograph_loaders.account import Account
from oncograph_loaders.errors import InputError
from oncograph_loaders.tables import SetTable
from oncograph_loaders.text import read_lines

_STABLE_ID = re.compile(r"R-[A-Z]{3}-\d+|GO:\d{7}")


def _id_and_name(name: str, description: str) -> tuple[str, str]:
    if _STABLE_ID.fullmatch(description):
        return description, name
    parts = name.split("%")
    return (parts[2], parts[0]) if len(parts) >= 3 else (name, name)


def read_gmt(path: Path) -> SetTable:
    sets, members = {}, []
    for number, line in enumerate(read_lines(path), 1):
        cells = [cell.strip() for cell in line.split("\t")]
        if not any(cells):
            continue
        if len(cells) < 2:
            raise InputError(f"{path}, line {number}: a GMT line has a name, a description and genes, tab-separated.")
        sets[number] = _id_and_name(*cells[:2])
        members += [(number, sets[number][0], gene) for gene in cells[2:] if gene]
    rows = pd.DataFrame(members, columns=["line", "gene_set", "gene"]).set_index("line")
    named = pd.DataFrame(sets.values(), list(sets), ["id", "name"]).drop_duplicates("id")
    return SetTable(named, rows, Account(f"{path.name} (set members)", len(rows)))
