"""Worked solutions: the PCA of your own numbers, written out as a teacher would.

problem        every number that a solution quotes, each a `Value` from `values`
data_steps     steps 1 to 4: data, mean, centring, covariance
eigen_step     step 5, `by_hand` or by the `iterations` of a solver
result_steps   steps 6 and 7, the reconstruction, the loss and the certificate
document       what the steps yield, written with the help of `notation`
as_text, as_markdown, as_latex   the formats
"""

from pcaref.lessons.solution import Solution, explain

__all__ = ["Solution", "explain"]
