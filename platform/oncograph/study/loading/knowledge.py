"""Loads of public knowledge: interactions and gene sets."""

from pathlib import Path
from typing import Annotated

import pandas as pd

from oncograph.analytics.core.inputs import option
from oncograph.graph.entry import EdgeBatch, Fragment, NodeBatch, reference, references
from oncograph.study.loading.load import Load, Loaded
from oncograph_loaders.formats.gmt import read_gmt
from oncograph_loaders.formats.hprd import read_hprd
from oncograph_loaders.genes.resolver import Resolver
from oncograph_loaders.resolve import resolve_interactions, resolve_members


class SourceLoad(Load):
    files: Annotated[list[Path], option("The files to read.", min_length=1, max_length=1)]
    release: Annotated[str | None, option("The publisher's release, for the record.")] = None
    licence: Annotated[str | None, option("The terms of use, for the record.")] = None

    def fragment(self, file_format: str, genes: pd.DataFrame) -> Fragment:
        return Fragment({"format": file_format, "release": self.release, "licence": self.licence}, genes)


def gene_references(symbols: pd.Series, genes: pd.DataFrame) -> pd.Categorical:
    ids = genes["id"].to_dict()
    return references(symbols, lambda symbol: reference("Gene", ids[symbol]))


class InteractionsLoad(SourceLoad):
    """Load protein interactions."""

    def read(self, name: str, resolver: Resolver) -> Loaded:
        table = read_hprd(self.files[0])
        pairs = resolve_interactions(table, resolver)
        genes = resolver.nodes({*pairs["gene_a"], *pairs["gene_b"]})
        fragment = self.fragment("hprd", genes)
        ends = [gene_references(pairs[end], genes) for end in ("gene_a", "gene_b")]
        fragment.edges.append(EdgeBatch("INTERACTS_WITH", ends[0], ends[1], pairs.iloc[:, 2:]))
        measures = [column for column in pairs.columns if column == "score"]
        network = {"type": "INTERACTS_WITH", "measures": measures}
        return Loaded(fragment, [(table.account, len(pairs))], details={"network": network})


class PathwaysLoad(SourceLoad):
    """Load pathways or other gene sets."""

    def read(self, name: str, resolver: Resolver) -> Loaded:
        table = read_gmt(self.files[0])
        members = resolve_members(table, resolver)
        genes = resolver.nodes(members["gene"])
        sizes = members["gene_set"].value_counts().reindex(table.sets["id"], fill_value=0).to_numpy()
        sets = table.sets.assign(key=f"{name}/" + table.sets["id"], source=name, size=sizes)
        fragment = self.fragment("gmt", genes)
        fragment.nodes.append(
            NodeBatch(("GeneSet", "GOTerm" if sets["id"].str.startswith("GO:").all() else "Pathway"), sets)
        )
        in_set = references(members["gene_set"], lambda key: reference("GeneSet", f"{name}/{key}"))
        fragment.edges.append(EdgeBatch("MEMBER_OF", gene_references(members["gene"], genes), in_set))
        return Loaded(fragment, [(table.account, len(members))], details={"gene_sets": len(sets)})
