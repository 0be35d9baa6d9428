"""A whole synthetic study: two cohorts, public knowledge, and the truth behind them."""

from functools import cached_property

import numpy as np
import pandas as pd

from oncograph.analytics.simulation import knowledge
from oncograph.analytics.simulation.cohort import SimulatedCohort
from oncograph.analytics.simulation.truth import Truth, numbered, plant
from oncograph.errors import InputError


class Simulation:
    """Everything is drawn when first read, so a large study costs only what is used of it."""

    def __init__(self, planted: Truth, samples: int, validation_samples: int, null: bool, seed: int) -> None:
        self._planted, self._seed = planted, seed
        self.truth = planted.without_effects() if null else planted
        self.cohort = SimulatedCohort(self.truth, numbered("SIM-D", samples, "sample"), (seed, 1))
        self.validation = SimulatedCohort(self.truth, numbered("SIM-V", validation_samples, "sample"), (seed, 2))

    @cached_property
    def interactions(self) -> pd.DataFrame:
        return knowledge.interactions(np.random.default_rng([self._seed, 3]), self._planted)

    @cached_property
    def pathways(self) -> dict[str, list[str]]:
        return knowledge.pathways(np.random.default_rng([self._seed, 4]), self._planted)

    @cached_property
    def known_regulation(self) -> pd.DataFrame:
        """An imperfect curated network. `truth.regulation` is the real one."""
        return knowledge.regulation(np.random.default_rng([self._seed, 5]), self._planted)

    @property
    def known_mirna_targets(self) -> pd.DataFrame:
        return self._planted.mirna_regulation

    @property
    def regulators(self) -> list[str]:
        return list(self.truth.genes.index[self.truth.genes["listed_regulator"]])


def simulate(
    genes: int = 2000,
    samples: int = 200,
    *,
    modules: int | None = None,
    subtypes: int = 3,
    validation_samples: int | None = None,
    null: bool = False,
    seed: int = 0,
) -> Simulation:
    """Simulate a study in which 70% of the genes follow modules of unequal size.

    By default there is a module for every 250 genes, from 5 to 20 of them. With `null` the knowledge is the same,
    but every feature of the cohorts is independent noise and the truth is empty.
    """
    modules = int(np.clip(genes // 250, 5, 20)) if modules is None else modules
    validation_samples = samples if validation_samples is None else validation_samples
    limits = {
        "at least 50 genes": genes >= 50,
        "at least 8 samples in each cohort": min(samples, validation_samples) >= 8,
        f"from 1 to {genes // 10} modules for {genes} genes": 1 <= modules <= genes // 10,
        "from 1 to as many subtypes as samples": 1 <= subtypes <= min(samples, validation_samples),
        f"{subtypes + 2} modules or more for {subtypes} subtypes; set subtypes to 1 for none": (
            subtypes == 1 or modules >= subtypes + 2
        ),
        "a seed of 0 or more": seed >= 0,
    }
    for need, met in limits.items():
        if not met:
            raise InputError(f"A simulated study needs {need}.")
    planted = plant(np.random.default_rng([seed, 0]), genes, modules, subtypes)
    return Simulation(planted, samples, validation_samples, null, seed)
