"""`query` and `cypher`."""

import json
from typing import Annotated, Any

import typer

import oncograph
from oncograph.cli.common import WorkspaceOption, print_table

app = typer.Typer()

Params = Annotated[list[str] | None, typer.Option("--param", "-p", metavar="KEY=VALUE", help="A parameter.")]


def _pairs(params: list[str] | None) -> list[tuple[str, str]]:
    for text in params or ():
        if "=" not in text:
            raise typer.BadParameter(f"'{text}' should be KEY=VALUE.", param_hint="--param")
    return [(key.strip(), value) for key, _, value in (text.partition("=") for text in params or ())]


def _json_or_text(text: str) -> Any:
    try:
        return json.loads(text, parse_constant=str)
    except ValueError:
        return text


@app.command()
def query(name: str, param: Params = None, workspace: WorkspaceOption = None) -> None:
    """Run a query of the catalogue."""
    with oncograph.open(workspace) as opened:
        print_table(opened.query(name, **dict(_pairs(param))))


@app.command()
def cypher(text: str, param: Params = None, write: bool = False, workspace: WorkspaceOption = None) -> None:
    """Run Cypher; read-only unless --write."""
    with oncograph.open(workspace) as opened:
        print_table(opened.cypher(text, {key: _json_or_text(value) for key, value in _pairs(param)}, write=write))
