"""HGNC's complete set."""

from pathlib import Path

import pandas as pd

from oncograph_loaders.delimited import read_table
from oncograph_loaders.genes.resolver import COLUMNS

_NAMES = {
    "hgnc_id": "id",
    "ensembl_gene_id": "ensembl_id",
    "prev_symbol": "previous_symbols",
    "alias_symbol": "aliases",
}


def read_hgnc(path: Path) -> pd.DataFrame:
    table = read_table(path).rename(columns=_NAMES)
    return table.loc[table["status"] == "Approved", COLUMNS]
