"""Run the benchmarks named on the command line, or all, and print Markdown tables.

A benchmark is a file `bench_NAME.py` whose `rows(folder)` yields `Row`s, or lines under its own `HEADER`. `folder` is
its scratch space.
"""

import sys
import tempfile
from importlib import import_module
from pathlib import Path

HEADER = ["Job", "oncograph", "Peer", "Peer's time", "Ratio", "Note"]

names, shown = sys.argv[1:] or sorted(path.stem[6:] for path in Path(__file__).parent.glob("bench_*.py")), None
for benchmark in (import_module(f"bench_{name}") for name in names):
    if shown != (shown := getattr(benchmark, "HEADER", HEADER)):
        print(f"\n| {' | '.join(shown)} |\n|{' --- |' * len(shown)}")
    with tempfile.TemporaryDirectory() as folder:
        for row in benchmark.rows(Path(folder)):
            print(row, flush=True)
