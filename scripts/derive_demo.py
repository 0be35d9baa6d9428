"""Derive the demo's data from the public files in ../shared. Credits are in the demo folder's README.

Usage: python scripts/derive_demo.py
"""

import shutil
from pathlib import Path

import pandas as pd

ROOT = Path(__file__).parents[1]
DATA, DEMO = ROOT.parent / "shared/data", ROOT / "platform/oncograph/demo"
BLADDER = DATA / "cohorts/bladder_dyrskjot"


def read(path):
    return pd.read_csv(path, sep="\t", index_col=0)


def write(table, name):
    table.to_csv(DEMO / name, sep="\t", compression={"method": "gzip", "mtime": 0} if name.endswith(".gz") else None)


symbols = read(BLADDER / "gpl96_probe_to_gene.tsv")["gene_symbol"].dropna()
symbols = symbols[~symbols.str.contains("///")].rename("gene")
write(read(BLADDER / "expression.tsv.gz").groupby(symbols).median().round(3), "expression.tsv.gz")
write(read(BLADDER / "clinical.tsv").drop(columns="sample_number"), "clinical.tsv")
shutil.copyfile(DATA / "knowledge/reactome/ReactomePathways.gmt.gz", DEMO / "reactome.gmt.gz")
annotation = read(DATA / "knowledge/orgdb_export/go_bp_annotation.tsv.gz").query("evidence != 'ND'")
write(annotation[["go_id"]].reset_index().drop_duplicates().set_index("entrez_id"), "go_annotation.tsv.gz")
write(read(DATA / "knowledge/orgdb_export/go_bp_terms.tsv.gz"), "go_terms.tsv.gz")
write(read(DATA / "knowledge/orgdb_export/go_bp_parents.tsv.gz"), "go_parents.tsv.gz")
