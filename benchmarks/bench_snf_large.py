"""The same comparison at 3,000 samples, where the peers take minutes."""

from bench_snf import compare


def rows(folder):
    yield from compare(folder, 3000)
