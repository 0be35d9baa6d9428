"""Run every method that reports significance on null data, and print a Markdown table.

Usage: python benchmarks/calibrate.py [RUNS] [METHOD...]

A file `null_FAMILY.py` has `CASES`: for each method, a function from a seed to its number of findings.
"""

import sys
from importlib import import_module
from pathlib import Path

runs, wanted = int(sys.argv[1]) if sys.argv[1:] else 20, sys.argv[2:]
print(f"| Method | Runs of {runs} with any finding | Most findings in a run |\n| --- | --- | --- |")
for path in sorted(Path(__file__).parent.glob("null_*.py")):
    for name, case in import_module(path.stem).CASES.items():
        if not wanted or name in wanted:
            findings = [int(case(seed)) for seed in range(runs)]
            print(f"| `{name}` | {sum(map(bool, findings))} | {max(findings)} |", flush=True)
