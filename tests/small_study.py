"""A tiny study in ordinary files, with three planted modules, of which the first follows grade and survival."""

import numpy as np
import pandas as pd

from oncograph_loaders.genes.resolver import HUMAN, shipped_resolver

STUDY = """
name = "small"

[sources.ppi]
kind = "interactions"
files = "ppi.txt"

[sources.sets]
kind = "pathways"
files = "sets.gmt"

[cohorts.patients]
expression = "expression.tsv"
clinical = "clinical.tsv"
survival = "os=months,dead"

[runs.grade]
method = "limma"
trait = "grade"

[runs.modules]
method = "wgcna"
power = 6

[runs.enriched]
method = "ora"
modules = "modules"
gene_sets = "sets"

[runs.prognosis]
method = "survival"
modules = "modules"
trait = "os"
"""


def symbols(count):
    return list(shipped_resolver(HUMAN).genes["symbol"][:count])


def write_interactions(path, genes, edges, seed=0):
    """Write distinct random pairs in HPRD's layout."""
    names = np.array(symbols(genes))
    pairs = np.column_stack(np.triu_indices(genes, 1))
    chosen = names[np.random.default_rng(seed).permutation(pairs)[:edges]]
    path.write_text("".join(f"{a}\t00001\tNP_1.1\t{b}\t00002\tNP_2.1\tin vivo\t123\n" for a, b in chosen))
    return path


def write_study(folder, seed=0, signal=1.5):
    rng, genes = np.random.default_rng(seed), symbols(300)
    samples = pd.Index([f"P{i}" for i in range(60)], name="sample")
    factors, values = rng.normal(size=(3, 60)), rng.normal(8, 1, (300, 60))
    values[:150] += signal * np.repeat(factors, [60, 50, 40], axis=0)
    pd.DataFrame(values, pd.Index(genes, name="gene"), samples).round(3).to_csv(folder / "expression.tsv", sep="\t")
    clinical = {
        "grade": np.where(factors[0] > 0, "IV", "III"),
        "age": rng.integers(30, 80, 60),
        "months": rng.exponential(30 * np.exp(-factors[0])).round(1),
        "dead": (rng.random(60) < 0.8).astype(int),
    }
    pd.DataFrame(clinical, samples).to_csv(folder / "clinical.tsv", sep="\t")
    sets = {"first": genes[:30], "second": genes[60:90], "unrelated": genes[200:240]}
    (folder / "sets.gmt").write_text(
        "".join("\t".join([name, "na", *members]) + "\n" for name, members in sets.items())
    )
    write_interactions(folder / "ppi.txt", 300, 900)
    (folder / "study.toml").write_text(STUDY)
    return folder / "study.toml"


def census(workspace):
    """Count nodes by label and edges by type."""
    nodes = workspace.cypher("MATCH (n) RETURN labels(n)[0] AS kind, count(*) AS n")
    edges = workspace.cypher("MATCH ()-[r]->() RETURN type(r) AS kind, count(*) AS n")
    return dict(zip(*pd.concat([nodes, edges]).T.to_numpy(), strict=True))
