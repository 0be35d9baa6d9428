"""Merges modules whose eigengenes are alike."""

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from oncograph.analytics.common.eigengenes import eigengene
from oncograph.analytics.core.data import Array


def merge_modules(values: Array, labels: Array, height: float) -> Array:
    """Unite modules joined at or below `height` on 1 − r, again and again. Labels keep their gaps."""
    labels = labels.copy()
    profiles: dict[int, Array] = {}
    while len(present := np.unique(labels[labels > 0])) > 1:
        for label in present:
            if label not in profiles:
                profiles[label] = eigengene(values[labels == label])
        stacked = np.array([profiles[label] for label in present])
        distances = squareform((1 - stacked @ stacked.T).clip(min=0), checks=False)
        tree = hierarchy.linkage(distances, "average")
        union = hierarchy.fcluster(tree, height, "distance")
        if union.max() == len(present):
            break
        first_leaf: dict[int, int] = {}
        for leaf in hierarchy.leaves_list(tree):
            survivor = first_leaf.setdefault(union[leaf], present[leaf])
            if survivor != present[leaf]:
                labels[labels == present[leaf]] = survivor
                profiles.pop(survivor, None)
    return labels
