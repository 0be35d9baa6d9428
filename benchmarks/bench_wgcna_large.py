"""A whole transcriptome in one block. R would need several double-precision copies of 12.8 GB each."""

from harness import Row, time_python

GENES, SAMPLES = 40000, 500
SETUP = f"""
    from oncograph.analytics import wgcna
    from oncograph.analytics.simulation.study import simulate
    X = simulate({GENES}, {SAMPLES}, modules=20, subtypes=1).cohort.expression
    wgcna(X[:300], precision="single")
"""
SAVE = "open('note.txt', 'w').write(f'{len(result.modules)} of 20 modules; estimate {result.memory_needed:.1f} GB')"


def rows(folder):
    ours = time_python(folder, SETUP, "result = wgcna(X, power=6)", SAVE)
    yield Row(f"`wgcna`, {GENES:,} genes × {SAMPLES} samples", ours, note=(folder / "note.txt").read_text())
