"""The form that a regression data set takes, whether measured or simulated."""

from dataclasses import dataclass

from regbook._checks.arrays import Matrix, Vector

__all__ = ["Dataset"]


@dataclass(frozen=True, eq=False)
class Dataset:
    """Inputs `X` with a row for each observation, responses `y`, and the `names` of X's columns.

    >>> from regbook.datasets import franke_sample
    >>> data = franke_sample(5)
    >>> data.X.shape, data.y.shape, data.names
    ((5, 2), (5,), ('x', 'y'))
    """

    X: Matrix
    y: Vector
    names: tuple[str, ...]
