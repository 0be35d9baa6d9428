"""`query` and `cypher`."""

import typer

import oncograph
from oncograph.cli.common import WorkspaceOption, print_table

app = typer.Typer()


@app.command()
def cypher(text: str, write: bool = False, workspace: WorkspaceOption = None) -> None:
    """Run Cypher; read-only unless --write."""
    with oncograph.open(workspace) as opened:
        print_table(opened.cypher(text, write=write))
