"""Derive the demo's data from the public files in ../shared. Credits are in the demo folder's README.

Usage: python scripts/derive_demo.py
"""

import gzip
import shutil
from pathlib import Path

import pandas as pd

from oncograph_loaders.hierarchy import propagate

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

# The large terms hold most of GO's memberships, and would make the demo wait.
GO = DATA / "knowledge/orgdb_export"
annotation = (
    read(GO / "go_bp_annotation.tsv.gz").reset_index().rename(columns={"entrez_id": "gene", "go_id": "gene_set"})
)
parents = read(GO / "go_bp_parents.tsv.gz").reset_index().query("relation in ['isa', 'part of']")
names = read(GO / "go_bp_terms.tsv.gz")["term"]
terms = propagate(annotation, parents).groupby("gene_set", observed=True)["gene"]
lines = ("\t".join([names[term], term, *map(str, genes)]) + "\n" for term, genes in terms if 5 <= len(genes) <= 150)
(DEMO / "go.gmt.gz").write_bytes(gzip.compress("".join(lines).encode(), mtime=0))
