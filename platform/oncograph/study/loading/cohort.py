"""The load of a cohort: matrices to the store, samples and traits to the graph.

Its tables are one matrix a layer, and `clinical` with a row for every sample of any layer. Its details list the
`layers`, and the `traits` with their `type` and either `levels` or the `time` and `event` columns.
"""

from pathlib import Path
from typing import Annotated, Any, ClassVar

import numpy as np
import pandas as pd

from oncograph.analytics.core.inputs import option
from oncograph.errors import InputError, some, unknown
from oncograph.graph.entry import EdgeBatch, Fragment, NodeBatch, reference, references
from oncograph.graph.schema import EntryKind
from oncograph.study.loading.load import Load, Loaded
from oncograph_loaders.account import Account
from oncograph_loaders.delimited import read_table
from oncograph_loaders.formats.matrix import read_matrix
from oncograph_loaders.genes.resolver import Resolver
from oncograph_loaders.resolve import resolve_matrix
from oncograph_loaders.traits import as_trait, trait_type


def _graph(name: str, clinical: pd.DataFrame, traits: dict[str, Any], layers: list[str]) -> Fragment:
    own = {"key": f"{name}/" + clinical.index, "name": clinical.index, "cohort": name}
    samples = clinical.rename(columns={column: f"clinical_{column}" for column in [*own, "revision"]}).assign(**own)
    described = [
        {
            "key": f"{name}/{trait}",
            "name": trait,
            "cohort": name,
            "type": about["type"],
            "levels": about.get("levels"),
        }
        for trait, about in traits.items()
    ]
    in_cohort = EdgeBatch(
        "IN_COHORT",
        references(samples["key"], lambda key: reference("Sample", key)),
        references(samples["cohort"], lambda key: reference("Cohort", key)),
    )
    nodes = [NodeBatch(("Sample",), samples), NodeBatch(("Trait",), pd.DataFrame(described))]
    return Fragment({"layers": layers, "samples": len(samples)}, nodes=nodes, edges=[in_cohort])


class CohortLoad(Load):
    """Load a cohort's matrices and clinical table."""

    kind: ClassVar[EntryKind] = "cohort"

    expression: Annotated[Path, option("Expression: genes in rows, samples in columns.")]
    clinical: Annotated[Path | None, option("One row a sample, its id first.")] = None
    survival: Annotated[list[str], option("A survival trait, as NAME=TIME_COLUMN,EVENT_COLUMN.")] = []

    def trait_names(self) -> list[str]:
        """List the traits without reading any matrix, for checking a study file."""
        columns = read_table(self.clinical).columns[1:] if self.clinical else []
        return [*columns, *self._survival_traits(list(columns))]

    def _survival_traits(self, columns: list[str]) -> dict[str, Any]:
        traits = {}
        for text in self.survival:
            name, _, rest = text.partition("=")
            if len(pair := rest.split(",")) != 2:
                raise InputError(f"Survival '{text}' should read NAME=TIME_COLUMN,EVENT_COLUMN.")
            for column in pair:
                if column not in columns:
                    raise unknown("clinical column", column, columns)
            traits[name] = {"type": "survival", "time": pair[0], "event": pair[1]}
        return traits

    def read(self, name: str, resolver: Resolver) -> Loaded:
        matrix = read_matrix(self.expression)
        expression = resolve_matrix(matrix, resolver)
        if np.nanquantile(expression, 0.99) > 50:
            expression = np.log2(expression.clip(lower=0) + 1)
            matrix.account.notes.append("The values were not logged, so log2(x + 1) was taken.")
        accounts = [(matrix.account, len(expression))]
        clinical = pd.DataFrame(index=expression.columns)
        if self.clinical:
            rows = read_table(self.clinical)
            account, ids = Account(self.clinical.name, len(rows)), rows.iloc[:, 0]
            if not ids.isin(expression.columns).any():
                raise InputError(f"No sample of the matrix ({some(expression.columns, 3)}) is in {self.clinical}.")
            rows = account.drop(rows, ~ids.isin(expression.columns), "sample in no matrix")
            clinical = rows.set_index(rows.columns[0]).apply(as_trait).reindex(expression.columns)
            accounts.append((account, len(rows)))
        traits = {
            str(column): {"type": trait_type(values)}
            | ({} if trait_type(values) == "numeric" else {"levels": list(values.cat.categories)})
            for column, values in clinical.items()
        } | self._survival_traits(list(clinical.columns))
        tables = {"expression": expression, "clinical": clinical.rename_axis("sample")}
        details = {"layers": ["expression"], "traits": traits}
        return Loaded(_graph(name, clinical, traits, ["expression"]), accounts, tables, details)
