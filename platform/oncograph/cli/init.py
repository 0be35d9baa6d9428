"""`init`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def init(
    directory: Annotated[Path, typer.Argument(help="Where to write study.toml.")] = Path(),
    expression: Annotated[Path | None, typer.Option(help="The expression matrix, in any known format.")] = None,
    clinical: Annotated[list[Path] | None, typer.Option(help="A table with one row a sample or patient.")] = None,
    methylation: Annotated[Path | None, typer.Option(help="Methylation, as betas or M-values.")] = None,
    mirna: Annotated[Path | None, typer.Option(help="miRNA expression.")] = None,
    copy_number: Annotated[Path | None, typer.Option(help="Copy number by gene.")] = None,
    mutations: Annotated[Path | None, typer.Option(help="A MAF file or a matrix.")] = None,
    folder: Annotated[Path | None, typer.Option(help="A cBioPortal study or GDC download.")] = None,
    probes: Annotated[Path | None, typer.Option(help="The probes' genes: a GEO platform, or a table.")] = None,
    cdf: Annotated[Path | None, typer.Option(help="The chip's layout, for CEL files.")] = None,
    survival: Annotated[list[str] | None, typer.Option(help="Survival, as NAME=TIME_COLUMN,EVENT_COLUMN.")] = None,
    trait: Annotated[str | None, typer.Option(help="The trait to study. Default: grade, stage or the like.")] = None,
    taxon: Annotated[int | None, typer.Option(help="The species, as an NCBI taxon id. Default: human.")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite an existing study.toml.")] = False,
) -> None:
    """Write a study file for your own cohort, ready to run."""
    from oncograph.study.template import write_study

    layers = {"expression": expression, "methylation": methylation, "mirna": mirna, "copy_number": copy_number}
    given = layers | {"mutations": mutations, "folder": folder, "clinical": clinical, "probes": probes, "cdf": cdf}
    options = {name: value for name, value in (given | {"survival": survival, "taxon": taxon}).items() if value}
    path, facts = write_study(directory, options, trait, replace)
    print(*facts, f"Wrote {path}. Next: oncograph run {shlex.quote(str(path))}", sep="\n")
