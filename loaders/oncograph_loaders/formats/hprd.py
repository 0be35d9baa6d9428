"""HPRD's binary protein interactions."""

from pathlib import Path

import pandas as pd

from oncograph_loaders.account import Account
from oncograph_loaders.errors import InputError
from oncograph_loaders.tables import Interactions
from oncograph_loaders.text import read_lines

COLUMNS = ["gene_a", "hprd_a", "refseq_a", "gene_b", "hprd_b", "refseq_b", "evidence", "pubmed"]
EXPERIMENTS = {"Y2H": "yeast 2-hybrid", "VV": "in vivo", "VT": "in vitro"}


def _experiments(cell: str) -> str:
    return ";".join(EXPERIMENTS.get(name.strip(), name.strip()) for name in cell.split(";"))


def read_hprd(path: Path) -> Interactions:
    lines = {number: line.split("\t") for number, line in enumerate(read_lines(path), 1) if line.strip()}
    for number, cells in lines.items():
        if len(cells) != len(COLUMNS):
            raise InputError(f"{path}, line {number}: {len(cells)} columns, but HPRD's file has {len(COLUMNS)}.")
    rows = pd.DataFrame(lines.values(), list(lines), COLUMNS).map(str.strip)
    account = Account(path.name, len(rows))
    rows = account.drop(rows, (rows["gene_a"] == "-") | (rows["gene_b"] == "-"), "protein without a gene symbol")
    rows = rows.assign(evidence=rows["evidence"].map(_experiments), pubmed=rows["pubmed"].str.replace(",", ";"))
    return Interactions(rows[["gene_a", "gene_b", "evidence", "pubmed"]], account)
