"""Time each method beside scikit-learn's, and check that the two agree.

    python tests/benchmarks/methods.py [NAME ...]

Times are CPU seconds. The exit status is 1 if any check fails.
"""

import sys
import time
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import pdist, squareform
from sklearn import (
    datasets,
    decomposition,
    discriminant_analysis,
    linear_model,
    manifold,
    pipeline,
    random_projection,
)
from threadpoolctl import threadpool_limits

import pcaref


class Result(NamedTuple):
    task: str
    ours: float
    theirs: float
    finding: str
    holds: bool


def timed(function, *arguments):
    start = time.process_time()
    result = np.asarray(function(*arguments))
    return result, time.process_time() - start


def same_up_to_sign(task, ours, theirs, *arguments, tolerance=1e-9):
    (A, mine), (B, other) = timed(ours, *arguments), timed(theirs, *arguments)
    gap = abs(A * np.sign((A * B).sum(axis=0)) - B).max() / abs(B).max()
    return Result(task, mine, other, f"relative difference {gap:.0e}", gap < tolerance)


def decaying(rows, columns):
    generator = np.random.default_rng(0)
    axes = np.linalg.qr(generator.normal(size=(columns, columns)))[0]
    return generator.normal(size=(rows, columns)) / np.arange(1, columns + 1) @ axes


def randomized():
    ours, theirs = pcaref.PCA(2, svd_solver="randomized"), decomposition.PCA(2, svd_solver="full")
    X = decaying(2000, 500)
    result = same_up_to_sign("2 of 2,000×500", ours.fit_transform, theirs.fit_transform, X)
    _, full = timed(pcaref.PCA(2).fit_transform, X)
    finding = f"{result.finding}; {full / result.ours:.1f} times as fast as our full solve"
    return result._replace(finding=finding, holds=result.holds and full >= 5 * result.ours)


def incremental():
    ours, theirs = pcaref.IncrementalPCA(5), decomposition.IncrementalPCA(5)
    X = decaying(10_000, 30)
    return same_up_to_sign("5 of 10,000×30", ours.fit_transform, theirs.fit_transform, X)


def pcr():
    X, y = datasets.load_diabetes(return_X_y=True)
    peer = pipeline.make_pipeline(decomposition.PCA(4), linear_model.LinearRegression())
    ours, theirs = (lambda m=m: m.fit(X, y).predict(X) for m in (pcaref.PCR(4), peer))
    return same_up_to_sign("4 of 442×10", ours, theirs)


def lda():
    ours = pcaref.LinearDiscriminantAnalysis().fit_transform
    theirs = discriminant_analysis.LinearDiscriminantAnalysis().fit_transform
    return same_up_to_sign("178×13, 3 classes", ours, theirs, *datasets.load_wine(return_X_y=True))


def classical_mds():
    ours, theirs = (m.ClassicalMDS(metric="precomputed").fit_transform for m in (pcaref, manifold))
    D = squareform(pdist(decaying(500, 10), "cityblock"))
    return same_up_to_sign("500 points, city-block", ours, theirs, D)


def mds():
    X = datasets.load_digits().data[:300]
    ours, mine = timed(lambda: pcaref.MDS().fit(X).stress_)
    theirs, other = timed(lambda: manifold.MDS(init="classical_mds").fit(X).stress_)
    finding = f"stress {ours / theirs:.6f} times theirs"
    return Result("300×64", mine, other, finding, abs(ours / theirs - 1) < 0.02)


def isomap():
    X, along = datasets.make_swiss_roll(500, random_state=0)
    ours, theirs = pcaref.Isomap(n_neighbors=7), manifold.Isomap(n_neighbors=7)
    result = same_up_to_sign("500-point Swiss roll", ours.fit_transform, theirs.fit_transform, X)
    unrolled = abs(np.corrcoef(ours.embedding_[:, 0], along**2)[0, 1])  # Arc length grows as t².
    finding = f"{result.finding}; correlation with arc length {unrolled:.3f}"
    return result._replace(finding=finding, holds=result.holds and unrolled > 0.99)


def tsne():
    X = datasets.load_digits().data[:300]
    A, mine = timed(pcaref.TSNE().fit_transform, X)
    B, other = timed(manifold.TSNE(method="exact", random_state=0).fit_transform, X)
    ours, theirs = manifold.trustworthiness(X, A), manifold.trustworthiness(X, B)
    finding = f"trustworthiness {ours:.4f}, theirs {theirs:.4f}"
    return Result("300×64", mine, other, finding, abs(ours - theirs) < 0.01 and mine < 60)


def projection():
    X, eps = np.random.default_rng(0).normal(size=(100, 2000)), 0.3
    Y, mine = timed(pcaref.GaussianRandomProjection(eps=eps).fit_transform, X)
    Z, other = timed(random_projection.GaussianRandomProjection(eps=eps).fit_transform, X)
    worst = abs(pdist(Y, "sqeuclidean") / pdist(X, "sqeuclidean") - 1).max()
    finding = f"distortion {worst:.3f} in {Y.shape[1]} dimensions"
    return Result(f"100×2,000, eps={eps}", mine, other, finding, worst < eps and Y.shape == Z.shape)


def trustworthiness():
    X = decaying(1000, 20)
    ours, theirs = pcaref.trustworthiness, manifold.trustworthiness
    return same_up_to_sign("1,000×20", ours, theirs, X, X[:, :2], tolerance=1e-14)


BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in [
        *(randomized, incremental, pcr, lda, classical_mds),
        *(mds, isomap, tsne, projection, trustworthiness),
    ]
}


def main(names):
    if unknown := set(names) - set(BENCHMARKS):
        sys.exit(f"no benchmark is named {min(unknown)}; choose from {', '.join(BENCHMARKS)}")
    failed = False
    print(f"{'method':16}{'task':24}{'pcaref':>8}{'sklearn':>9}")
    for name in names or BENCHMARKS:
        with threadpool_limits(1):
            task, ours, theirs, finding, holds = BENCHMARKS[name]()
        verdict = "ok" if holds else "FAILED"
        print(f"{name:16}{task:24}{ours:8.2f}{theirs:9.3f}  {verdict}: {finding}", flush=True)
        failed |= not holds
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
