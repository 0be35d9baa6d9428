"""Co-expression methods with their defaults on simulated noise."""

from oncograph import analytics
from oncograph.analytics.simulation.study import simulate


def noise(seed, genes=1000):
    return simulate(genes, 100, null=True, seed=seed).cohort


def planted(seed):
    """Real modules, for the methods whose null is that they mean nothing more."""
    return simulate(300, 100, seed=seed)


def module_trait(seed):
    study = planted(seed)
    found = analytics.module_trait(
        study.cohort.expression, study.truth.membership, study.cohort.clinical[["age", "sex"]]
    )
    return (found.associations["fdr"] < 0.05).sum()


def preservation(seed):
    study = planted(seed)
    found = analytics.preservation(
        study.cohort.expression, study.truth.membership, noise(seed + 1, 300).expression, seed=seed
    )
    return found.preservation["preserved"].sum()


def cci(seed):
    study = planted(seed)
    found = analytics.cci(study.cohort.expression, study.cohort.clinical["sex"], study.truth.membership, seed=seed)
    return found.concordance["specific"].sum()


CASES = {
    "wgcna": lambda seed: len(analytics.wgcna(noise(seed).expression).modules),
    "module-trait": module_trait,
    "hubs": lambda seed: len(analytics.hubs(noise(seed, 300).expression, planted(seed).truth.membership).hubs),
    "preservation": preservation,
    "lmqcm": lambda seed: len(analytics.lmqcm(noise(seed).expression).modules),
    "cci": cci,
    "dime": lambda seed: len(analytics.dime(noise(seed).expression, seed=seed).modules),
    "kinc": lambda seed: len(analytics.kinc(noise(seed, 100).expression, seed=seed).edges),
}
