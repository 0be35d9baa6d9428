"""Every feature through the command line and through Python, on a small and a large study."""

import os
import tempfile

import pandas as pd

import features
from harness import private_workspace, time_call, time_command
from oncograph.analytics.registry import method_names
from oncograph_queries.catalogue import catalogue

SIZES = {"small": (1500, 130), "large": (12000, 360)}
SEED = 41
HEADER = ["Feature", "First command", "Command", "Python", "Large: command", "Large: Python", "Large: GB"]


def simulated_calls(folder, genes, samples):
    time_command("simulate", folder, "--genes", genes, "--samples", samples, "--seed", SEED)
    pd.read_csv(folder / "truth/genes.tsv", sep="\t")[["gene", "module"]].dropna().to_csv(
        folder / "modules.tsv", sep="\t", index=False
    )
    return list(features.simulated_study(folder))


def by_command(calls, folder, **variables):
    with private_workspace(tempfile.mkdtemp(dir=folder)) as opened:
        arguments = [["db", "start"], *(call.arguments for call in calls)]
        return [time_command("--workspace", opened.path, *each, env=os.environ | variables) for each in arguments]


def by_python(calls, folder):
    with private_workspace(tempfile.mkdtemp(dir=folder)) as opened:
        return [time_call(opened.sources), *(time_call(call.in_python, opened) for call in calls)]


def lines(calls, columns, memory=None):
    for row, label in enumerate(["`db start`", *(call.label for call in calls)]):
        cells = [f"{column[row].seconds:.2f}" for column in columns] + [""] * (5 - len(columns))
        yield f"| {label} | {' | '.join(cells)} | {f'{memory[row].gigabytes:.1f}' if memory else ''} |"


def rows(folder):
    public = list(features.public_files())
    small, large = (simulated_calls(folder / name, *size) for name, size in SIZES.items())
    timed = {tuple(call.arguments[:2]) for call in public + small}
    every = {*(("analyze", name) for name in method_names()), *(("query", name) for name in catalogue())}
    assert every <= timed, every - timed

    def on_small(calls):
        uncompiled = {"NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=folder)}
        first = by_command(calls, folder, **uncompiled)
        return [first, by_command(calls, folder, **uncompiled), by_python(calls, folder)]

    commands = by_command(large, folder)  # first, since a child's peak memory counts ours
    yield from lines(small, [*on_small(small), commands, by_python(large, folder)], commands)
    yield from lines(public, on_small(public))
