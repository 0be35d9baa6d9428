"""The inputs of the stage study's references."""

import pandas as pd

from support import cohort_table, reference_lines

FOLDERS = {"coadread": "tcga_coadread", "coad_two_layer": "tcga_coad_methylation_small", "lgg_two_layer": "tcga_lgg"}


def clinical(folder):
    return cohort_table(FOLDERS[folder], "clinical").loc[reference_lines(f"stages/{folder}/samples")]


def labels(folder):
    return clinical(folder)["grade" if folder == "lgg_two_layer" else "pathologic_t"].str[:2].str.upper()


def layers(folder):
    samples = clinical(folder).index
    if folder == "coadread":
        return {"expression": cohort_table("tcga_coadread", "expression_zscores")[samples]}
    files = {"expr": "expression", "meth": "methylation_mvalues" if folder == "lgg_two_layer" else "methylation_beta"}
    found = {name: cohort_table(FOLDERS[folder], file)[samples] for name, file in files.items()}
    shared = found["expr"].index.intersection(found["meth"].index)
    return {name: matrix.loc[shared] for name, matrix in found.items()}


def feature_name(layer, gene):
    return gene if layer == "expression" else f"{layer}:{gene}"


def features(folder):
    stacked = pd.concat(layers(folder))
    return stacked.set_axis([feature_name(*key) for key in stacked.index])
