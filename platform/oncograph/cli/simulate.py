"""`simulate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from oncograph import progress
from oncograph.errors import InputError

if TYPE_CHECKING:
    from oncograph.analytics.simulation.study import Simulation

app = typer.Typer()

_HEAD = """\
# SIMULATED DATA: no gene, sample or result here is real. The folder truth/ holds what was planted.
name = "simulated"
title = "Simulated study ({description})"

[sources.simulated-interactions]
kind = "interactions"
files = "interactions.tsv"

[sources.simulated-pathways]
kind = "pathways"
files = "pathways.gmt"

[sources.simulated-regulators]
kind = "regulators"
files = "regulators.txt"

[sources.simulated-regulation]
kind = "regulators"
files = "regulation.tsv"

[sources.simulated-mirna-targets]
kind = "regulators"
files = "mirna_targets.tsv"
"""
_RUNS = """
[runs.stage-genes]
method = "limma"
cohort = "simulated"
trait = "stage"

[runs.modules]
method = "wgcna"
cohort = "simulated"
min_size = {min_size}

[runs.preservation]
method = "preservation"
modules = "modules"
validation = "simulated-validation"

[runs.module-traits]
method = "module-trait"
modules = "modules"
traits = ["stage", "age", "sex"]

[runs.module-survival]
method = "survival"
modules = "modules"
trait = "os"
covariates = ["age", "stage"]

[runs.pathways]
method = "ora"
modules = "modules"
gene_sets = "simulated-pathways"

[runs.hubs]
method = "hubs"
modules = "modules"
interactions = "simulated-interactions"
"""


def write_study(study: "Simulation", folder: Path, description: str) -> None:
    """Write the study's files, and last the study file that runs them."""
    import pandas as pd

    truth, text = study.truth, _HEAD.format(description=description)
    cohorts = {"simulated": study.cohort, "simulated-validation": study.validation}
    tables = {
        "interactions": study.interactions,
        "regulation": study.known_regulation,
        "mirna_targets": study.known_mirna_targets,
        "truth/genes": truth.genes,
        "truth/modules": truth.modules,
        "truth/regulation": truth.regulation,
        "truth/mirna_regulation": truth.mirna_regulation,
        "truth/samples": pd.concat([cohort.activity.T.join(cohort.subtypes) for cohort in cohorts.values()]),
    }
    for name, cohort in cohorts.items():
        text += f'\n[cohorts.{name}]\nsurvival = "os=os_months,os_event"\n'
        for part, table in (cohort.layers | {"clinical": cohort.clinical}).items():
            tables[f"{name}/{part}"] = table
            text += f'{part} = "{name}/{part}.tsv"\n'
    with progress.task("Writing files", len(tables)) as advance:
        for name, table in tables.items():
            (path := folder / f"{name}.tsv").parent.mkdir(parents=True, exist_ok=True)
            table.to_csv(path, sep="\t", index=table.index.name is not None)
            advance(1)
    sets = ("\t".join([name, "simulated", *genes]) for name, genes in study.pathways.items())
    (folder / "pathways.gmt").write_text("\n".join(sets) + "\n")
    (folder / "regulators.txt").write_text("\n".join(study.regulators) + "\n")
    min_size = max(3, min([30, *truth.modules["size"] // 2]))
    (folder / "study.toml").write_text(text + _RUNS.format(min_size=min_size))


@app.command()
def simulate(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")],
    genes: Annotated[int, typer.Option(help="Number of genes.")] = 2000,
    samples: Annotated[int, typer.Option(help="Number of samples in each of the two cohorts.")] = 200,
    modules: Annotated[int | None, typer.Option(help="Default: one for every 250 genes, from 5 to 20.")] = None,
    subtypes: Annotated[int, typer.Option(help="Number of subtypes; 1 for none.")] = 3,
    null: Annotated[bool, typer.Option("--null", help="Plant nothing: every feature is noise.")] = False,
    seed: Annotated[int, typer.Option(help="Seed of the random draws.")] = 0,
) -> None:
    """Write a simulated study: every layer, knowledge, the planted truth and a study file."""
    from oncograph.analytics.simulation.study import simulate as draw

    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder. Name a new one, so that nothing is overwritten.")
    study = draw(genes, samples, modules=modules, subtypes=subtypes, null=null, seed=seed)
    planted = "pure noise" if null else f"{len(study.truth.modules)} planted modules"
    description = f"{genes:,} genes, {samples:,} samples, {planted}, seed {seed}"
    write_study(study, folder, description)
    print(f"Wrote a simulated study ({description}). Run it with: oncograph run {folder / 'study.toml'}")
