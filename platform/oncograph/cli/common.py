"""Options and output that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    import pandas as pd

    from oncograph.study.stored import Stored

WorkspaceOption = Annotated[
    Path | None,
    typer.Option("--workspace", "-w", help="The workspace. Default: $ONCOGRAPH_WORKSPACE or ./oncograph-workspace."),
]
OutOption = Annotated[Path | None, typer.Option("--out", help="Write the tables as TSV, and any figures, here.")]
ReplaceOption = Annotated[bool, typer.Option("--replace", help="Replace what already has this name.")]


def print_table(table: "pd.DataFrame") -> None:
    print(table.to_string(index=False, na_rep="", float_format="{:.4g}".format) if len(table) else "No rows.")


def print_stored(stored: "Stored") -> None:
    print(f"{stored.name} ({stored.entry.method}){'' if stored.changed else ': unchanged'}")
    print("".join(f"  {line}\n" for line in stored.summary()), end="", flush=True)


def save_stored(stored: "Stored", folder: Path | None) -> None:
    if folder:
        from oncograph.report.saving import save_entry

        save_entry(stored, folder)
