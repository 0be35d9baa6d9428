"""Makes a new gene table the resolver, and leaves the workspace as if that table had been loaded first.

The table and every earlier load of its species, read again from its files, are stored as one change, in which the
runs' edges move to the new genes. The runs are then outdated, and are repeated one by one.
"""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from oncograph import progress
from oncograph.analytics.registry import find_method
from oncograph.errors import InputError
from oncograph.files import checksum, create_workspace
from oncograph.graph.entry import Entry
from oncograph.graph.renaming import Renaming
from oncograph.study.loading import LOADS
from oncograph.study.loading.load import Change, prepare
from oncograph.study.project import GENE_TABLE, Project, Request, ancestors, gene_table
from oncograph.study.runner import analyze
from oncograph_loaders.genes.resolver import Resolver


def _check_files(entry: Entry) -> None:
    for name, was in entry.files.items():
        if not Path(name).exists() or checksum(Path(name)) != was:
            raise InputError(
                f"A new gene table means reading '{entry.name}' again, but {name} is gone or has changed. "
                f"Put it back, or load '{entry.name}' again or delete it. Nothing was changed."
            )


def _read_again(entry: Entry, genes: Entry, resolver: Resolver) -> Change:
    options = LOADS[entry.method].model_validate(entry.request)
    checksums = {Path(name): was for name, was in entry.files.items()}
    with progress.task(f"Reading {entry.name} again"):
        return prepare(entry.method, options, Request(entry.name, study=entry.study), checksums, genes, resolver)


def _renamings(project: Project, resolver: Resolver, changes: list[Change]) -> list[Renaming]:
    text = "MATCH (g:Gene {taxon: $taxon}) WHERE g.resolved IS NOT NULL RETURN collect(properties(g))"
    genes = project.database.connection.rows(text, {"taxon": resolver.taxon})[0][0]
    still_used = {gene for change in changes for gene in change.fragment.genes["id"]}
    names = {
        gene["id"]: "|".join(gene[part] for part in ("symbol", "id", "entrez_id", "ensembl_id") if part in gene)
        if gene["resolved"]
        else gene["symbol"]
        for gene in genes
    }
    symbols = resolver.symbols(names.values())
    table = resolver.nodes(symbols.values()).astype(object)
    nodes = table.where(table.notna(), None).to_dict("index")
    renamings = []
    for gene in genes:
        node = nodes[symbols[names[gene["id"]]]]
        is_changed = any(gene.get(name) != value for name, value in node.items())
        if is_changed and (node["id"] == gene["id"] or gene["id"] not in still_used):
            renamings.append(Renaming(old=gene["id"], node=node))
    return renamings


def _repeat(project: Project, run: Entry) -> None:
    try:
        if run.files:
            raise InputError("It read files of yours.")
        method = find_method(run.method)
        analyze(project, method, method.options.model_validate(run.request), Request(run.name, True, run.study))
    except InputError:
        progress.say(f"The run '{run.name}' is outdated by the new gene table. Run it again.")


def adopt_gene_table(project: Project, table: Change, entries: Mapping[str, Entry]) -> Entry:
    """Store the table, unless the workspace is no longer as in `entries`."""
    genes = table.entry
    if (current := gene_table(entries, genes.taxon)) and current.name != genes.name:
        raise InputError(f"Taxon {genes.taxon} has a gene table. Replace it with --name {current.name} --replace.")
    resolver = Resolver(table.tables["genes"], genes.taxon)
    earlier = [entry for entry in entries.values() if entry.taxon == genes.taxon and entry.method != GENE_TABLE]
    loads = [entry for entry in earlier if entry.method in LOADS]
    for entry in loads:
        _check_files(entry)
    changes = [table, *(_read_again(entry, genes, resolver) for entry in loads)]

    create_workspace(project.folder)
    with project.database.lock():
        if project.entries() != entries:
            raise InputError("Another command changed the workspace meanwhile. Try again.")
        store, parts = project.store, []
        for change in changes:
            tables = {name: store.put(frame) for name, frame in change.tables.items()}
            parts.append((replace(change.entry, tables=tables), change.fragment))
        saved = project.database.put_all(parts, _renamings(project, resolver, changes))[0]
        project.tidy()

    runs = [entry for entry in earlier if entry.method not in LOADS and not entry.is_outdated(entries)]
    for run in sorted(runs, key=lambda run: len(ancestors(run, entries))):
        _repeat(project, run)
    return saved
