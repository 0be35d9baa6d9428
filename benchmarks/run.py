"""Run the benchmarks named on the command line, or all, and print a Markdown table.

A benchmark is a file `bench_NAME.py` whose `rows(folder)` yields `Row`s; `folder` is its scratch space.
"""

import sys
import tempfile
from importlib import import_module
from pathlib import Path

names = sys.argv[1:] or sorted(path.stem[6:] for path in Path(__file__).parent.glob("bench_*.py"))
print("| Job | oncograph | Peer | Peer's time | Ratio | Note |\n| --- | --- | --- | --- | --- | --- |")
for name in names:
    with tempfile.TemporaryDirectory() as folder:
        for row in import_module(f"bench_{name}").rows(Path(folder)):
            print(row, flush=True)
