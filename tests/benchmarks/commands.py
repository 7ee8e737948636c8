"""The commands as whole processes, start-up included, beside the scripts that they replace."""

import compileall
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from sklearn import datasets
from solvers import same
from timing import Result, output_of, timed

import pcaref

PCAREF = str(Path(sys.executable).with_name("pcaref"))
LOAD = "import sys, numpy; X = numpy.loadtxt(sys.argv[1], delimiter=',');"
SCIKIT_LEARN = (
    LOAD + "from sklearn.decomposition import PCA; print(*PCA().fit(X).explained_variance_)"
)
NUMPY = LOAD + "print(*numpy.linalg.eigvalsh(numpy.cov(X.T)))"
CLAIMS = """
data = [[1, 2], [3, 5], [4, 4], [6, 8]]
[claims]
covariance = [[4.33, 4.83], [4.83, 6.25]]
eigenvalues = [10.22, 0.36]
"""


def compiled():
    """Compile the package, as installing it does, so that start-up is timed as users see it."""
    compileall.compile_dir(Path(pcaref.__file__).parent, quiet=1)


def fit():
    compiled()
    normal = np.random.default_rng(0).normal
    tables = [
        (
            "iris",
            datasets.load_iris().data,
            [("scikit-learn", SCIKIT_LEARN, 10), ("numpy", NUMPY, 0)],
        ),
        ("breast cancer", datasets.load_breast_cancer().data, [("scikit-learn", SCIKIT_LEARN, 4)]),
        ("digits", datasets.load_digits().data, [("scikit-learn", SCIKIT_LEARN, 2)]),
        ("100,000×10", normal(size=(100_000, 10)).round(6), [("scikit-learn", SCIKIT_LEARN, 0)]),
        ("40×4,096", normal(size=(40, 4096)).round(6), [("scikit-learn", SCIKIT_LEARN, 0)]),
    ]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, X, peers in tables:
            np.savetxt(path, X, delimiter=",", fmt="%.15g")
            _, ours = timed(output_of, PCAREF, "fit", path)
            values = json.loads(output_of(PCAREF, "fit", path, "--json"))["explained_variance"]
            for peer, script, needed in peers:
                text, theirs = timed(output_of, sys.executable, "-c", script, path)
                agrees = same(values, text.split(), 10)
                yield Result(
                    f"`pcaref fit`, {name}", f"a {peer} script", ours, theirs, agrees, needed
                )


def textbook():
    """Each must finish in a second. The peer is Python doing nothing but import sympy."""
    compiled()
    _, theirs = timed(output_of, sys.executable, "-c", "import sympy")
    with tempfile.TemporaryDirectory() as folder:
        claims = Path(folder, "claims.toml")
        claims.write_text(CLAIMS)
        for task, words, expected in [
            ("`pcaref explain`, 4×2", ["explain", "4,11; 8,4; 13,5; 7,14"], "30.385"),
            ("`pcaref explain`, iris", ["explain", "example:iris"], "4.2282"),
            ("`pcaref check`, 4×2", ["check", claims, "--json"], '"status": "right"'),
        ]:
            text, ours = timed(output_of, PCAREF, *words)
            yield Result(task, "`import sympy`", ours, theirs, expected in text and ours < 1)


def conform():
    command = [PCAREF, "conform", "sklearn.decomposition:PCA", "--param", "svd_solver=full"]
    text, ours = timed(output_of, *command, "--json")
    _, theirs = timed(output_of, sys.executable, "-c", "import sklearn.decomposition")
    task = "`pcaref conform`, scikit-learn's `full`"
    yield Result(task, "`import sklearn`", ours, theirs, json.loads(text)["passed"])


BENCHMARKS = [fit, textbook, conform]
