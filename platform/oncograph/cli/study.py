"""`run`."""

from pathlib import Path

import typer

import oncograph
from oncograph.cli.common import OutOption, ReplaceOption, WorkspaceOption, print_stored, save_stored

app = typer.Typer()


@app.command()
def run(study: Path, out: OutOption = None, replace: ReplaceOption = False, workspace: WorkspaceOption = None) -> None:
    """Carry out a study file: load, analyse, report."""
    with oncograph.open(workspace) as opened:
        for step in opened.steps(study, replace=replace):
            print_stored(step)
            save_stored(step, out and out / step.name)
