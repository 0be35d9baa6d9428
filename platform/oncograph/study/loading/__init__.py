"""Each kind of load: its options, and how its files become tables and a part of the graph."""

from oncograph.errors import unknown
from oncograph.study.loading.cohort import CohortLoad
from oncograph.study.loading.knowledge import InteractionsLoad, PathwaysLoad
from oncograph.study.loading.load import Load

LOADS: dict[str, type[Load]] = {
    "interactions": InteractionsLoad,
    "pathways": PathwaysLoad,
    "cohort": CohortLoad,
}


def find_load(kind: str) -> type[Load]:
    if kind not in LOADS:
        raise unknown("kind of load", kind, LOADS)
    return LOADS[kind]
