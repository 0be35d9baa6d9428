"""Small cohorts in which 20 interacting genes, one pathway, follow response and survival."""

from types import SimpleNamespace

import networkx as nx
import numpy as np
import pandas as pd

from small_study import symbols

GENES = pd.Index(symbols(400), name="gene")
PLANTED = list(GENES[200:220])
_rng = np.random.default_rng(0)
SETS = {"planted": PLANTED, "planted-child": PLANTED[:15]}
SETS |= {f"other{i}": list(part) for i, part in enumerate(np.array_split(_rng.permutation(GENES.drop(PLANTED)), 15))}


def cohort(seed, effect=0.8, samples=120):
    rng, names = np.random.default_rng(seed), pd.Index([f"C{seed}-{i}" for i in range(samples)], name="sample")
    response = pd.Series(np.arange(samples) % 2, names, name="response")
    expression, methylation = (
        pd.DataFrame(
            rng.normal(mean, 1, (400, samples)) + sign * effect * np.outer(GENES.isin(PLANTED), response), GENES, names
        )
        for mean, sign in ((8, 1), (0, -1))
    )
    survival = pd.DataFrame({"time": rng.exponential(30 * np.exp(-2 * effect * response)), "event": 1}, names)
    return SimpleNamespace(expression=expression, methylation=methylation, response=response, survival=survival)


def interactions():
    graph = nx.gnm_random_graph(400, 700, seed=0)
    graph.add_edges_from((200 + a, 200 + b) for a, b in nx.random_regular_graph(4, 20, seed=0).edges)
    return pd.DataFrame(GENES.to_numpy()[np.array(graph.edges)], columns=["gene_a", "gene_b"])


def genome_tables():
    """Regulator i has 40 − 2i open targets. Gene 0 and a non-hub are mutated, and gene 1 is rearranged."""
    rng, start = np.random.default_rng(0), 100_000 * np.arange(1, 101)
    promoters = pd.DataFrame({"chromosome": "chr1", "start": start, "end": start + 2500, "gene": GENES[:100]})
    sites = [(start[g] + 10, GENES[i], 0.9) for i in range(12) for g in [*range(50, 90 - 2 * i), 95]]
    sites = pd.DataFrame([*sites, (start[20], GENES[0], 0.5)], columns=["start", "regulator", "score"])
    positions = np.r_[
        rng.choice(start, 600) + rng.integers(1, 2500, 600), (start[[0, 0, 11, 11]] + [1, 2, 1, 2]).repeat(9)
    ]
    moved = np.r_[rng.integers(0, 10**7, 60), np.full(10, start[1] - 100)]
    return {
        "promoters": promoters,
        "peaks": promoters.iloc[:90, :3],
        "sites": sites.assign(chromosome="1", end=sites["start"] + 8)[
            ["chromosome", "start", "end", "regulator", "score"]
        ],
        "snvs": pd.DataFrame({"chromosome": "1", "position": positions, "score": rng.uniform(0.5, 1, len(positions))}),
        "svs": pd.DataFrame({"chromosome": "1", "start": moved, "end": moved + 9000, "sample": np.arange(70) % 20}),
        "arms": pd.DataFrame({"chromosome": ["chr1"], "start": 0, "end": 11_000_000}),
    }
