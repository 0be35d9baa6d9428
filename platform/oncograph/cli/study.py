"""`run`, `demo` and `report`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import oncograph
from oncograph.cli.analyze import SchedulerOption
from oncograph.cli.common import ReplaceOption, WorkspaceOption, print_stored, save_stored

if TYPE_CHECKING:
    from oncograph.workspace import Workspace

app = typer.Typer()

DEMO = Path(oncograph.__file__).with_name("demo") / "study.toml"
DEMO_QUERIES = (
    "subnetwork --param genes=TOP2A --param run=demo-network --param depth=1",
    "giant-component --param genes=TOP2A,COL1A1,CDK1 --param run=demo-modules --param depth=1",
    "pathway-overlap --param run=demo-pathways",
)

ResultsOption = Annotated[
    Path | None, typer.Option("--out", help="Write the report here, with each step's tables and figures.")
]


def _carry_out(opened: "Workspace", path: Path, out: Path | None, replace: bool) -> None:
    from oncograph.study.stored import Stored
    from oncograph.study.studyfile import read_study

    study = read_study(path)
    for entry, changed in study.steps(opened.project, replace):
        print_stored(step := Stored(opened.project, entry, changed))
        save_stored(step, out and out / step.name)
    if study.runs:
        page = out / "report.html" if out else opened.path / "reports" / f"{study.slug}.html"
        print(f"\nReport: {opened.report(*study.runs, out=page, title=study.title)}")


@app.command()
def demo(out: ResultsOption = None, workspace: WorkspaceOption = None) -> None:
    """Run the shipped bladder cancer study, from nothing to report."""
    import shlex

    with oncograph.open(workspace) as opened:
        _carry_out(opened, DEMO, out, replace=False)
        page = opened.project.database.connection.address.browser
    where = f" --workspace {shlex.quote(str(workspace))}" if workspace else ""
    if page:
        print(f"Browser: {page} (`oncograph db browser{where}` opens it and shows the password)")
    print("Try:", *(f"  oncograph query {query}{where}" for query in DEMO_QUERIES), sep="\n")


@app.command()
def run(
    study: Annotated[Path, typer.Argument(help="The study file.")],
    out: ResultsOption = None,
    replace: ReplaceOption = False,
    scheduler: SchedulerOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Carry out a study file: load, analyse, write back, report.

    The whole file is checked first. Steps whose inputs and options are unchanged are not redone.
    """
    with oncograph.open(workspace, scheduler=scheduler) as opened:
        _carry_out(opened, study, out, replace)


@app.command()
def report(
    runs: Annotated[list[str] | None, typer.Argument(help="The runs to show. Default: all.")] = None,
    out: Annotated[
        Path | None, typer.Option(help="An .html file, or a folder that also gets the tables and figures.")
    ] = None,
    title: Annotated[str | None, typer.Option(help="The report's title.")] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Write one self-contained HTML report."""
    with oncograph.open(workspace) as opened:
        folder = out if out and out.suffix not in (".html", ".htm") else None
        print(opened.report(*runs or (), out=folder / "report.html" if folder else out, title=title))
        for name in runs or opened.runs()["run"]:
            save_stored(opened[name], folder and folder / name)
