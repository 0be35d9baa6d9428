"""Weighted gene co-expression network analysis."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
import pandas as pd

from oncograph import progress
from oncograph.analytics.coexpression import network as net
from oncograph.analytics.coexpression.coherence import is_coherent
from oncograph.analytics.coexpression.colors import module_name
from oncograph.analytics.coexpression.linkage import average_linkage
from oncograph.analytics.coexpression.merging import merge_modules
from oncograph.analytics.coexpression.tree_cut import cut_tree
from oncograph.analytics.common.correlation import correlate
from oncograph.analytics.common.eigengenes import eigengene_matrix
from oncograph.analytics.common.resampling import on_threads
from oncograph.analytics.common.tables import align, numbers, varying
from oncograph.analytics.core.data import UNASSIGNED, Array, Modules
from oncograph.analytics.core.figures import Dendrogram, Figure, Scatter
from oncograph.analytics.core.inputs import Expression, option
from oncograph.analytics.core.method import method
from oncograph.analytics.core.result import Edges, Nodes, Result, count
from oncograph.errors import InputError, some

DOUBLE_PRECISION_GENES = 4000


@dataclass(frozen=True, repr=False)
class Wgcna(Result):
    modules: pd.DataFrame
    membership: pd.DataFrame
    kme: pd.DataFrame
    activity: pd.DataFrame
    edges: pd.DataFrame
    soft_threshold: pd.DataFrame
    tree: pd.DataFrame
    network: str
    power: int
    power_choice: Literal["given", "fit", "default"]
    min_fit: float
    min_size: int
    deep_split: int
    merge_height: float
    neighbours: int
    precision: str
    sample_count: int
    unusable_genes: int
    noise_modules: int

    @property
    def fit(self) -> float:
        return float(self.soft_threshold.set_index("power")["signed_r_squared"][self.power])

    def graph(self) -> list[Nodes | Edges]:
        assigned = self.membership[self.membership["module"] != UNASSIGNED]
        return [
            Nodes("Module", self.modules),
            Edges("IN_MODULE", assigned[["gene", "module", "kme", "connectivity", "hub"]]),
            Edges("COEXPRESSED_WITH", self.edges, f"each assigned gene's {self.neighbours} largest overlaps"),
        ]

    def figures(self) -> list[Figure]:
        return [
            Scatter(
                name="soft_threshold",
                title="Scale-free fit by soft-threshold power",
                caption=f"The dashed lines mark the power used, {self.power}, and the fit asked for.",
                table="soft_threshold",
                x="power",
                y="signed_r_squared",
                joined=True,
                x_lines=(self.power,),
                y_lines=(self.min_fit,),
                titles={"signed_r_squared": "Signed R²"},
            ),
            Dendrogram(
                name="dendrogram",
                title="Gene tree and modules",
                caption="Average linkage on 1 − TOM. Grey genes are in no module.",
                table="tree",
                leaves="membership",
                bands=("unmerged", "module"),
            ),
        ]

    def findings(self) -> list[str]:
        genes = count(len(self.membership), "gene")
        if self.modules.empty:
            cause = (
                f"the tree's {count(self.noise_modules, 'cluster')} held together no better than independent genes"
                if self.noise_modules
                else f"the tree has no tight branch of {self.min_size} or more genes"
            )
            return [f"No modules among {genes}: {cause}. More samples or a smaller `min_size` may reveal some."]
        sizes = some((f"{row.module} ({row.size:,})" for row in self.modules.itertuples()), 6)
        return [f"{count(len(self.modules), 'module')} hold {self.modules['size'].sum():,} of {genes}: {sizes}."]

    def caveats(self) -> list[str]:
        notes = {
            f"No power reached a signed scale-free fit of {self.min_fit}, so the customary {self.power} was "
            "used. A strong split among the samples, such as a batch, is the usual cause.": (
                self.power_choice == "default"
            ),
            f"The scale-free fit at the given power is only {self.fit:.2f}.": (
                self.power_choice == "given" and self.fit < 0.7
            ),
            f"{count(self.unusable_genes, 'gene')} left out: constant, or missing in half the samples or more.": (
                self.unusable_genes > 0
            ),
            f"{count(self.noise_modules, 'cluster')} left unassigned, as no more coherent than noise.": (
                self.noise_modules > 0 and not self.modules.empty
            ),
            f"Correlations from {self.sample_count} samples are noisy; 20 or more are advisable.": (
                self.sample_count < 20
            ),
        }
        return [note for note, applies in notes.items() if applies]

    def methods_text(self) -> str:
        return (
            f"A weighted co-expression network ({self.network}) of {len(self.membership):,} genes was built from "
            f"{self.sample_count} samples at the power {self.power} (signed scale-free R² {self.fit:.2f}). "
            "Genes were clustered by average linkage on topological overlap, and modules of at least "
            f"{self.min_size} genes were found by the dynamic hybrid cut (deep split {self.deep_split}). "
            f"Modules with eigengenes closer than {self.merge_height} (1 − r) were merged."
        )


def _customary_power(network: net.NetworkType, samples: int) -> int:
    power = 6 + sum(samples < limit for limit in (20, 30, 40))
    return 2 * power if network == "signed" else power


def _strongest_edges(overlap: Array, genes: pd.Index, assigned: Array, neighbours: int) -> pd.DataFrame:
    best = net.strongest_neighbours(overlap, neighbours)
    a, b = np.repeat(np.arange(len(best)), best.shape[1]), best.ravel()
    codes = (np.minimum(a, b) * len(genes) + np.maximum(a, b))[assigned[a] & assigned[b] & (a != b)]
    a, b = np.divmod(np.unique(codes), len(genes))
    edges = pd.DataFrame({"gene_a": genes[a], "gene_b": genes[b], "tom": overlap[a, b].astype(float)})
    return edges.sort_values("tom", ascending=False, kind="stable", ignore_index=True)


def connectivity_within(values: Array, labels: Array, network: net.NetworkType, power: int, dtype: type) -> Array:
    """Sum each gene's adjacency to the genes with its own label."""
    within = np.zeros(len(labels))
    for label in np.unique(labels):
        if (members := labels == label).sum() >= 3:
            similarities = net.similarity(net.correlation_matrix(values[members], dtype), network)
            within[members] = net.raise_to_power(similarities, power)
    return within


def _describe_modules(expression: pd.DataFrame, membership: pd.DataFrame) -> dict[str, pd.DataFrame]:
    profiles = eigengene_matrix(expression, Modules.of(membership).genes())
    kme = pd.DataFrame(correlate(numbers(expression), profiles.to_numpy()), columns=list(profiles.index))
    own = np.full(len(membership), np.nan)
    for module in kme:
        own = np.where(membership["module"] == module, kme[module], own)
    by_module = membership.groupby("module")["connectivity"]
    central = by_module.rank(ascending=False, method="min") <= by_module.transform("size") // 10
    membership = membership.assign(kme=own, hub=central & (np.abs(own) > 0.8))
    ranked = membership.sort_values("connectivity", ascending=False).groupby("module")
    modules = pd.DataFrame(
        {
            "size": ranked.size(),
            "variance_explained": ranked["kme"].agg(lambda kme: (kme**2).mean()),
            "top_genes": ranked["gene"].agg(lambda genes: ", ".join(map(str, genes[:5]))),
        }
    )
    kme.insert(0, "gene", expression.index)
    return {
        "modules": modules.loc[profiles.index].reset_index(),
        "membership": membership,
        "kme": kme,
        "activity": profiles.reset_index(),
    }


@method(
    citation="Langfelder and Horvath (2008), BMC Bioinformatics 9:559",
    writes=("IN_MODULE", "COEXPRESSED_WITH"),
    compared_with="R WGCNA 1.72 and dynamicTreeCut 1.63",
)
def wgcna(
    expression: Expression,
    *,
    network: Annotated[net.NetworkType, option("How correlations become links.")] = "unsigned",
    power: Annotated[int | None, option("Soft threshold. Default: the lowest that fits.", ge=1, le=50)] = None,
    min_fit: Annotated[float, option("Signed scale-free R² that the power must pass.", ge=0, le=1)] = 0.85,
    min_size: Annotated[int, option("Fewest genes in a module.", ge=3)] = 30,
    deep_split: Annotated[int, option("How readily branches split, from 0 to 4.", ge=0, le=4)] = 2,
    cut_height: Annotated[float | None, option("Ignore joins above this height.", gt=0, le=1)] = None,
    pam: Annotated[bool, option("Give outlying genes to their nearest module.")] = True,
    pam_respects_tree: Annotated[bool, option("Give them only to modules on their own branch.")] = False,
    merge_height: Annotated[float, option("Merge modules closer than this (1 − r).", ge=0, le=1)] = 0.25,
    noise_filter: Annotated[bool, option("Drop modules that noise could give. R keeps them.")] = True,
    neighbours: Annotated[int, option("Strongest overlaps of each gene to keep as edges.", ge=1)] = 10,
    precision: Annotated[
        Literal["single", "double"] | None,
        option(f"Floating-point width. Default: double up to {DOUBLE_PRECISION_GENES:,} genes."),
    ] = None,
) -> Wgcna:
    """Find modules of co-expressed genes.

    Follows R's stepwise route, with two departures. The power is chosen by the signed fit, so a rising
    degree distribution never qualifies. Modules no more coherent than noise are left unassigned.
    """
    (expression,) = align(expression, at_least=8)
    usable = varying(expression) & (expression.isna().mean(axis=1) < 0.5).to_numpy()
    expression = expression[usable]
    values, genes = numbers(expression), expression.index
    if len(genes) < 3:
        raise InputError(f"wgcna needs at least 3 genes that vary, but {len(genes)} of {len(usable)} do.")
    precision = precision or ("double" if len(genes) <= DOUBLE_PRECISION_GENES else "single")
    dtype = np.float64 if precision == "double" else np.float32

    with progress.task("Soft-threshold scan"):
        matrix = net.similarity(net.correlation_matrix(values, dtype), network)
        scan = net.soft_threshold_scan(matrix, max(20, power or 0))
    fitting = scan["power"][scan["signed_r_squared"] > min_fit]
    choice: Literal["given", "fit", "default"] = "given" if power else "fit" if len(fitting) else "default"
    power = power or int(min(fitting, default=_customary_power(network, values.shape[1])))
    total_connectivity = net.raise_to_power(matrix, power)
    net.topological_overlap(matrix, total_connectivity)

    with progress.task("Finding modules"):
        tree = average_linkage(matrix)
        unmerged = cut_tree(
            tree,
            matrix,
            min_size=min_size,
            deep_split=deep_split,
            pam=pam,
            pam_respects_tree=pam_respects_tree,
            cut_height=cut_height,
        )
        labels = merge_modules(values, unmerged, merge_height)
        tested = np.unique(labels[labels > 0]) if noise_filter else np.array([], int)
        coherent = on_threads(is_coherent, [values[labels == label] for label in tested], len(genes))
        noise = tested[~np.array(list(coherent), bool)]
        labels[np.isin(labels, noise)] = 0
        edges = _strongest_edges(matrix, genes, labels > 0, neighbours)
        del matrix
        membership = pd.DataFrame(
            {
                "gene": genes,
                "module": [module_name(label) for label in labels],
                "unmerged": [module_name(label) for label in unmerged],
                "connectivity": connectivity_within(values, labels, network, power, dtype),
                "total_connectivity": total_connectivity,
            }
        )
    return Wgcna(
        **_describe_modules(expression, membership),
        edges=edges,
        soft_threshold=scan,
        tree=pd.DataFrame(tree, columns=["left", "right", "height", "size"]),
        network=network,
        power=power,
        power_choice=choice,
        min_fit=min_fit,
        min_size=min_size,
        deep_split=deep_split,
        merge_height=merge_height,
        neighbours=neighbours,
        precision=precision,
        sample_count=values.shape[1],
        unusable_genes=int((~usable).sum()),
        noise_modules=len(noise),
    )
