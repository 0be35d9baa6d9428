"""Hub genes of modules, by stated rules."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas as pd

from oncograph.analytics.coexpression.wgcna import connectivity_within
from oncograph.analytics.common import kaplan_meier, tables
from oncograph.analytics.common.correlation import correlate
from oncograph.analytics.common.eigengenes import eigengene
from oncograph.analytics.core.data import Modules, Network
from oncograph.analytics.core.figures import Figure, Scatter
from oncograph.analytics.core.inputs import Expression, ModulesFrom, NetworkFrom, OtherCohort, TraitOf, option
from oncograph.analytics.core.method import method
from oncograph.analytics.core.result import Edges, Nodes, Result, count
from oncograph.analytics.differential.anova import anova
from oncograph.errors import InputError, some


@dataclass(frozen=True, repr=False)
class Hubs(Result):
    hubs: pd.DataFrame
    genes: pd.DataFrame
    hub_rules: str
    further_rules: str

    def graph(self) -> list[Nodes | Edges]:
        return [Edges("HUB_OF", self.hubs.drop(columns="excluded_by"), self.hub_rules)]

    def figures(self) -> list[Figure]:
        return [
            Scatter(
                name="hubs",
                title="Hubs within their modules",
                caption=f"A hub has {self.hub_rules}.",
                table="genes",
                x="kme",
                y="gs" if "gs" in self.genes else "connectivity",
                color="hub",
                label="gene",
                labelled=min(len(self.hubs), 10),
                titles={"kme": "Module membership (kME)", "gs": "Gene significance (GS)"},
            )
        ]

    def findings(self) -> list[str]:
        if self.genes["module"].isna().all():
            return ["There are no modules, and so no hubs."]
        if self.hubs.empty:
            reasons = some(f"{number:,} by {rule}" for rule, number in self.genes["excluded_by"].value_counts().items())
            return [f"No gene is a hub ({self.hub_rules}). Excluded: {reasons}."]
        sentences = [f"{count(len(self.hubs), 'hub gene')} ({self.hub_rules}): {some(self.hubs['gene'], 8)}."]
        if self.further_rules:
            passing = self.hubs["gene"][self.hubs["all_rules"]]
            sentences.append(f"{len(passing)} also pass {self.further_rules}{': ' * any(passing)}{some(passing, 20)}.")
        return sentences

    def caveats(self) -> list[str]:
        if "logrank_p" not in self.genes or self.hubs.empty:
            return []
        return ["The log-rank rule uses raw p-values and no covariates. `survival` gives adjusted hazard ratios."]

    def methods_text(self) -> str:
        further = f" Hubs were then required to pass {self.further_rules}." if self.further_rules else ""
        return f"Hub genes were those with {self.hub_rules}.{further}"


def _centrality(expression: pd.DataFrame, modules: Modules) -> pd.DataFrame:
    """Give each member's kME and connectivity. Modules that bring no connectivity get it at unsigned power 6."""
    members = modules.members[modules.members["gene"].isin(expression.index)]
    genes = members.reindex(columns=["gene", "module", "connectivity", "kme"]).reset_index(drop=True)
    for rows in genes.groupby("module").groups.values():
        values = tables.numbers(expression.loc[genes["gene"][rows]])
        genes.loc[rows, "kme"] = correlate(values, eigengene(values)[None])[:, 0]
        if "connectivity" not in members:
            genes.loc[rows, "connectivity"] = connectivity_within(values, np.ones(len(rows)), "unsigned", 6, np.float64)
    by_module = genes.groupby("module")["connectivity"]
    return genes.assign(
        connectivity_rank=by_module.rank(ascending=False, method="min"),
        module_size=by_module.transform("size"),
    )


def _ppi_degrees(genes: pd.DataFrame, network: Network) -> pd.DataFrame:
    within = pd.Series(0, genes.index)
    for rows in genes.groupby("module").groups.values():
        within[rows] = np.bincount(network.pairs(genes["gene"][rows]).ravel(), minlength=len(rows))
    return genes.assign(
        ppi_degree=genes["gene"].map(network.degrees()).fillna(0).astype(int), ppi_degree_in_module=within
    )


@method(
    citation="Horvath and Dong (2008), PLoS Computational Biology 4:e1000117",
    writes=("HUB_OF",),
    compared_with="R WGCNA 1.72",
)
def hubs(
    expression: Expression,
    modules: Annotated[Modules, ModulesFrom("The run that found the modules.")],
    trait: Annotated[pd.Series | None, TraitOf("The trait for gene significance (GS).")] = None,
    interactions: Annotated[Network | None, NetworkFrom("A network in which to give each gene's degree.")] = None,
    survival: Annotated[pd.DataFrame | None, TraitOf("Survival, for the log-rank rule.", kinds=("survival",))] = None,
    validation: Annotated[pd.DataFrame | None, OtherCohort("A second cohort, for the ANOVA rule.")] = None,
    validation_trait: Annotated[
        pd.Series | None,
        TraitOf("The trait's name there, if it differs.", cohort="validation", same_as="trait"),
    ] = None,
    *,
    top_share: Annotated[float, option("Share of a module, by connectivity, that can be hubs.", gt=0, le=1)] = 0.1,
    min_kme: Annotated[float, option("|kME| that a hub must exceed.", ge=0, le=1)] = 0.8,
    min_gs: Annotated[float, option("|GS| that a hub must exceed.", ge=0, le=1)] = 0.4,
    max_p: Annotated[float, option("p-value for the ANOVA and log-rank rules.", gt=0, le=1)] = 0.01,
) -> Hubs:
    """Find each module's hub genes, and say which rule excluded every other gene."""
    genes = _centrality(expression, modules)
    if interactions is not None:
        genes = _ppi_degrees(genes, interactions)
    others = pd.Index(modules.universe).difference(genes["gene"]).to_frame(index=False, name="gene")
    genes = genes.merge(others, how="outer", on="gene")
    measured = expression.reindex(genes["gene"].unique())

    top = np.floor(genes["module_size"] * top_share + 1e-9)
    hub_rules = {
        "no module": ("", genes["module"].notna()),
        "connectivity": (
            f"connectivity in the module's top {top_share:.0%}",
            genes["connectivity_rank"] <= top,
        ),
        "kme": (f"|kME| > {min_kme}", genes["kme"].abs() > min_kme),
    }
    further = {}
    if trait is not None:
        matrix, trait = tables.align(measured, trait)
        if (design := tables.design_columns(trait)).shape[1] != 1:
            raise InputError(
                f"GS needs a numeric, ordered or two-level trait; {trait.name} has {trait.nunique()} levels."
            )
        gs = correlate(tables.numbers(matrix), design.to_numpy().T)[:, 0]
        genes["gs"] = genes["gene"].map(pd.Series(gs, matrix.index))
        hub_rules["gs"] = (f"|GS| > {min_gs} for {tables.trait_name(trait)}", genes["gs"].abs() > min_gs)
    if validation is not None:
        if validation_trait is None:
            raise InputError("The ANOVA rule needs a `trait` to test in the validation cohort.")
        tested = anova(validation.reindex(measured.index).rename_axis("gene"), validation_trait).genes
        genes["anova_p"] = genes["gene"].map(tested.set_index("gene")["p_value"])
        further["anova"] = (f"ANOVA p < {max_p} in the validation cohort", genes["anova_p"] < max_p)
    if survival is not None:
        matrix, outcome = tables.align(measured, survival)
        kaplan_meier.check_survival(outcome)
        genes["logrank_p"] = genes["gene"].map(
            pd.Series(kaplan_meier.logrank_screen(tables.numbers(matrix), outcome), matrix.index)
        )
        further["logrank"] = (f"log-rank p < {max_p}", genes["logrank_p"] < max_p)

    passed = pd.DataFrame({name: rule[1] for name, rule in (hub_rules | further).items()})
    genes["hub"], genes["all_rules"] = passed[list(hub_rules)].all(axis=1), passed.all(axis=1)
    genes["excluded_by"] = passed.idxmin(axis=1).where(~genes["all_rules"])
    genes = genes.sort_values(["all_rules", "hub", "connectivity"], ascending=False, kind="stable", ignore_index=True)
    return Hubs(
        genes[genes["hub"]].drop(columns="hub").reset_index(drop=True),
        genes.assign(selected=genes["hub"]),
        ", ".join(text for text, _ in hub_rules.values() if text),
        " and ".join(text for text, _ in further.values()),
    )
