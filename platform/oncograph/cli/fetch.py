"""`fetch`."""

import sys
from typing import Annotated

import typer

from oncograph.publishers import PUBLICATIONS, find_publication

app = typer.Typer()


@app.command()
def fetch(
    source: Annotated[str | None, typer.Argument(help="A source, or a GEO accession. Without one, list them.")] = None,
    refresh: Annotated[bool, typer.Option("--refresh", help="Download it again, to get the newest release.")] = False,
) -> None:
    """Download a public source into the cache, and print its files."""
    if source is None:
        for name, publication in PUBLICATIONS.items():
            print(f"{name:<17}{publication.title} ({publication.licence})")
        print(f"{'GSE…, GPL…':<17}A GEO series matrix or platform table, by accession")
        return
    from oncograph import fetching

    for file in fetching.fetch(source, refresh):
        print(f"Release {file.release}; licence {file.licence}; SHA-256 {file.sha256}", file=sys.stderr)
        print(file.path, flush=True)
    name, publication = find_publication(source)
    option = "" if publication.kind != "cohort" else "--probes " if name.startswith("GPL") else "--expression "
    print(f"Next: oncograph load {publication.kind} {option}{fetching.PREFIX}{name} --name NAME", file=sys.stderr)
