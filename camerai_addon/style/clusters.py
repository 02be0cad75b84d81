"""How many behaviours there are: k-means, with k chosen by the vote of five validity indices."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.preprocessing import minmax_scale

from ..geometry.arrays import TINY, Floats, Ints

MOST_CLUSTERS = 9
FEWEST_ROWS = 12
_ROWS_A_CLUSTER = 4  # at least; a smaller cluster is only a few strays
_RESTARTS = 10
_PAIRED = 2000  # rows for the indices that compare every two


class Clustering(NamedTuple):
    """Rows in clusters.

    `labels` (n,) number the clusters from the commonest. `scores` has each index's for each k; higher is better.
    """

    scaled: Floats
    labels: Ints
    scores: dict[str, dict[int, float]]

    @property
    def k(self) -> int:
        return int(self.labels.max()) + 1

    @property
    def votes(self) -> dict[str, int]:
        return {index: max(scores, key=scores.__getitem__) for index, scores in self.scores.items()}


def cluster(rows: Floats, seed: int) -> Clustering:
    """Clusters rows (n, c), scaled so that speed does not swamp the shares. Too few that differ are one cluster."""
    scaled = minmax_scale(rows)
    distinct = len(np.unique(scaled.round(6), axis=0))
    most = min(MOST_CLUSTERS, len(rows) // _ROWS_A_CLUSTER, distinct)
    if len(rows) < FEWEST_ROWS or most < 2:
        return Clustering(scaled, np.zeros(len(rows), int), {})
    tried = range(1, min(most + 1, distinct) + 1)  # one index looks at one cluster more
    fits = {k: KMeans(k, n_init=_RESTARTS, random_state=seed).fit(scaled) for k in tried}
    spreads = {most + 1: 0.0} | {k: fit.inertia_ for k, fit in fits.items()}
    some = np.random.default_rng(seed).permutation(len(rows))[:_PAIRED]
    distances = metrics.pairwise_distances(scaled[some])
    varying = np.count_nonzero(np.ptp(scaled, axis=0))
    indices = {
        "Davies–Bouldin": lambda k: -metrics.davies_bouldin_score(scaled, fits[k].labels_),
        "Calinski–Harabasz": lambda k: metrics.calinski_harabasz_score(scaled, fits[k].labels_),
        "silhouette": lambda k: _silhouette(distances, fits[k].labels_[some]),
        "Dunn": lambda k: _dunn(distances, fits[k].labels_[some]),
        "Krzanowski–Lai": lambda k: _krzanowski_lai(spreads, k, varying),
    }
    sound = [k for k in range(2, most + 1) if np.bincount(fits[k].labels_).min() >= _ROWS_A_CLUSTER]
    scores = {name: {k: float(index(k)) for k in sound or range(2, most + 1)} for name, index in indices.items()}
    tally = Counter(Clustering(scaled, some, scores).votes.values())
    labels = fits[min(tally, key=lambda k: (-tally[k], k))].labels_
    sizes = np.bincount(labels)
    order = np.lexsort((np.bincount(labels, rows[:, 0]) / sizes, -sizes))
    return Clustering(scaled, order.argsort()[labels], scores)


def _silhouette(distances: Floats, labels: Ints) -> float:
    return metrics.silhouette_score(distances, labels, metric="precomputed") if np.ptp(labels) else -1.0


def _dunn(distances: Floats, labels: Ints) -> float:
    """The least distance between two clusters, over the greatest within one."""
    is_within = labels[:, None] == labels
    return distances[~is_within].min(initial=distances.max()) / (distances[is_within].max() + TINY)


def _krzanowski_lai(spreads: dict[int, float], k: int, dimensions: int) -> float:
    """What the kth cluster gained, over what one more would."""
    before, now, after = (count ** (2 / dimensions) * spreads[count] for count in (k - 1, k, k + 1))
    return abs(before - now) / (abs(now - after) + TINY)
