"""Principal component analysis in plain Python: written to be read, and right beyond doubt.

Start reading at `pcaref/textbook.py`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pcaref.errors import (
    ConvergenceError,
    FloatOverflowError,
    InputError,
    LimitError,
    NotFittedError,
    PcarefError,
    UnavailableError,
)

__version__ = "0.1.0"

# A name is imported when it is first used, so that a command loads only what it runs.
_HOMES = {
    "matrix": ["Matrix", "Vector"],
    "moments": ["Moments"],
    "steps": [
        "mean",
        "center",
        "standardize",
        "covariance",
        "correlation",
        "project",
        "reconstruct",
    ],
    "decompositions": ["eigen", "svd"],
    "methods.pca": ["PCA"],
    "methods.incremental": ["IncrementalPCA"],
    "methods.mds": ["MDS"],
    "methods.isomap": ["Isomap"],
    "methods.tsne": ["TSNE"],
    "methods.random_projection": ["GaussianRandomProjection", "johnson_lindenstrauss_min_dim"],
    "methods.quality": ["reconstruction_error", "stress", "trustworthiness"],
    "methods.diagnostics": ["bartlett_sphericity", "kmo", "describe_variables", "describe_rows"],
    "methods.pcr": ["PCR"],
    "methods.lda": ["LinearDiscriminantAnalysis"],
    "methods.classical_mds": ["ClassicalMDS"],
    "tables": ["read_table"],
    "claims": ["check"],
    "lessons": ["explain"],
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"pcaref.{module}"), name)
    raise AttributeError(f"module 'pcaref' has no attribute {name!r}")
