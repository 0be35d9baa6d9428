"""The Python face of a workspace. The commands are thin calls to it."""

from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from oncograph.files import workspace_folder
from oncograph.study.project import Project, Request, find
from oncograph.study.querying.execute import run_cypher, run_query
from oncograph.study.stored import Stored
from oncograph_queries.catalogue import find_query

if TYPE_CHECKING:
    import networkx as nx

    from oncograph.study.comparison import Comparison

File = str | PathLike[str]


class Workspace:
    """A folder with a graph, cohorts and runs. Its server starts when first needed, and stays up."""

    def __init__(self, path: File | None = None) -> None:
        self.path = workspace_folder(path)
        self.project = Project(self.path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Workspace({str(self.path)!r})"

    def close(self) -> None:
        """Close the connection."""
        self.project.close()

    def __getitem__(self, name: str) -> Stored:
        """Get a source, cohort or run by name."""
        return Stored(self.project, find(self.project.entries(), name, "run", "source", "cohort"))

    def load(self, kind: str, /, *files: File, name: str, replace: bool = False, **options: Any) -> Stored:
        """Load files, as `oncograph load KIND` does. Loading the same again changes nothing."""
        from oncograph.study.loading import find_load
        from oncograph.study.loading.load import load
        from oncograph.validation import validate

        checked = validate(find_load(kind), options | ({"files": list(files)} if files else {}), f"load {kind}")
        return Stored(self.project, *load(self.project, kind, checked, Request(name, replace)))

    def analyze(self, method: str, /, *, name: str, replace: bool = False, **options: Any) -> Stored:
        """Run a method on stored data and write its result back, as `oncograph analyze METHOD` does."""
        from oncograph.analytics.registry import find_method
        from oncograph.study.runner import analyze
        from oncograph.validation import validate

        declared = find_method(method)
        checked = validate(declared.options, options, declared.name)
        return Stored(self.project, *analyze(self.project, declared, checked, Request(name, replace)))

    def run(self, study: File, *, replace: bool = False) -> dict[str, Stored]:
        """Carry out a study file. Steps whose inputs and options are unchanged are skipped."""
        return {step.name: step for step in self.steps(study, replace=replace)}

    def steps(self, study: File, *, replace: bool = False) -> Iterator[Stored]:
        """Like `run`, but yield each step as it ends."""
        from oncograph.study.studyfile import read_study

        for entry, changed in read_study(Path(study)).steps(self.project, replace):
            yield Stored(self.project, entry, changed)

    def report(self, *runs: str, out: File | None = None, title: str | None = None) -> Path:
        """Write the HTML report on these runs (default: all) to `out`, or into the workspace. Return its path."""
        from oncograph.report.document import write_report

        return write_report(self.project, Path(out or self.path / "report.html").resolve(), runs, title)

    def query(self, name: str, /, **parameters: Any) -> pd.DataFrame:
        """Run a query of the catalogue, as `oncograph query NAME` does."""
        return run_query(self.project, find_query(name), parameters)

    def cypher(
        self, text: str, parameters: Mapping[str, Any] | None = None, /, *, write: bool = False, **more: Any
    ) -> pd.DataFrame:
        """Run Cypher. Without `write`, the server refuses any change.

        Parameters come as keywords or as a mapping, which also takes one that is named `write`.
        Nodes and edges come back as dictionaries.
        """
        return run_cypher(self.project, text, {**(parameters or {}), **more}, write)

    def network(self, what: str | pd.DataFrame | Stored, /, **parameters: Any) -> "nx.Graph":
        """Give a catalogue query's network, a table of edges, or a run or source, as a NetworkX graph."""
        from oncograph.report.exports.formats import drawing_of
        from oncograph.report.exports.networks import to_networkx

        return to_networkx(drawing_of(self.query(what, **parameters) if isinstance(what, str) else what))

    def subgraph(self, what: str | pd.DataFrame | Stored, /, **parameters: Any) -> Any:
        """Like `network`, as a py2neo `Subgraph`, or None if it is empty. Needs the extra `py2neo`."""
        from oncograph.report.exports.formats import drawing_of
        from oncograph.report.exports.networks import to_py2neo

        return to_py2neo(drawing_of(self.query(what, **parameters) if isinstance(what, str) else what))

    def export(
        self, what: str | pd.DataFrame | Stored, path: File, *, format: str | None = None, table: str | None = None
    ) -> None:
        """Write a table, or a run, source or cohort by name, in the format that the file's name ends in."""
        from oncograph.report.exports.formats import export

        export(self[what] if isinstance(what, str) else what, Path(path).expanduser(), format, table)

    def save_components(self, edges: pd.DataFrame, *, name: str, replace: bool = False) -> Stored:
        """Store the connected components of a catalogue query's network as a run with modules."""
        from oncograph.study.querying.keeping import keep_components

        return Stored(self.project, *keep_components(self.project, edges, Request(name, replace)))

    def compare(self, first: str, second: str) -> "Comparison":
        """Compare two runs' options, inputs and results."""
        from oncograph.study.comparison import compare

        entries = self.project.entries()
        return compare(*(Stored(self.project, find(entries, name, "run")) for name in (first, second)))

    def backup(self, path: File, *, replace: bool = False) -> Path:
        """Write the graph, tables and figures to one zip file. The server is stopped while they are copied."""
        from oncograph.study.backups import back_up

        return back_up(self.project, Path(path).expanduser().resolve(), replace)

    def restore(self, path: File, *, replace: bool = False) -> None:
        """Make this workspace what a backup holds. One that holds data is overwritten only with `replace`."""
        from oncograph.study.backups import restore

        restore(self.project, Path(path).expanduser().resolve(), replace)

    def runs(self) -> pd.DataFrame:
        """List the runs. One is outdated when something that it read has been replaced."""
        entries = self.project.entries()
        rows = [
            (name, run.method, run.details["parameters"].get("cohort"), run.created, run.is_outdated(entries))
            for name, run in entries.items()
            if run.kind == "run"
        ]
        return pd.DataFrame(rows, columns=["run", "method", "cohort", "created", "outdated"])

    def sources(self) -> pd.DataFrame:
        """List the sources and cohorts."""
        rows = [
            (name, entry.method, entry.details["accounts"][0]["kept"], entry.taxon, entry.created)
            for name, entry in self.project.entries().items()
            if entry.kind != "run"
        ]
        return pd.DataFrame(rows, columns=["source", "kind", "rows", "taxon", "created"])

    def delete(self, name: str, *, cascade: bool = False) -> list[str]:
        """Delete a source, cohort or run; with `cascade`, also the runs that rest on it. Return their names."""
        return self.project.delete(name, "run", "source", "cohort", cascade=cascade)
