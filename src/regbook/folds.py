"""Folds: which rows each round of cross-validation holds out."""

from collections.abc import Iterable
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from regbook.arrays import Indices

__all__ = ["Folds", "Seed", "check_folds", "kfold", "training_rows"]

Folds = int | Iterable[ArrayLike]
Seed = int | np.random.Generator


def kfold(n: int, k: int, seed: Seed = 0) -> list[Indices]:
    """Shuffle the rows 0, …, n − 1 once and cut them into k held-out blocks.

    `seed` is an integer or a NumPy generator, from which one `permutation(n)` is drawn. The first
    n mod k blocks have one row more than the others.

    >>> from regbook import kfold
    >>> [len(fold) for fold in kfold(10, 3, seed=0)]
    [4, 3, 3]
    """
    if not (isinstance(n, Integral) and isinstance(k, Integral) and 2 <= k <= n):
        raise ValueError(
            f"Cannot cut {n} rows into {k} folds. "
            "Use a whole number of folds, from 2 up to the number of rows."
        )
    return np.array_split(np.random.default_rng(seed).permutation(n), k)


def check_folds(folds: Folds, n: int, seed: Seed = 0) -> list[Indices]:
    """Turn a `folds=` argument into a list of held-out row numbers, one array for each fold.

    A number asks for `kfold(n, folds, seed)`. Folds of your own must be at least two, none empty,
    with no row held out twice. A row that is in no fold is always trained on.

    >>> from regbook.folds import check_folds
    >>> [fold.tolist() for fold in check_folds([[0, 1], [3]], 4)]
    [[0, 1], [3]]
    """
    if not np.iterable(folds):
        return kfold(n, np.asarray(folds).item(), seed)
    held_out = [_check_fold(fold, number, n) for number, fold in enumerate(folds)]
    if len(held_out) < 2:
        raise ValueError(f"folds has {len(held_out)} held-out sets of rows. Give at least 2 folds.")
    times_held_out = np.bincount(np.concatenate(held_out))
    if times_held_out.max() > 1:
        raise ValueError(
            f"folds holds out row {times_held_out.argmax()} more than once. Put each row in at "
            "most one fold, and list held-out rows only, not (train, test) pairs."
        )
    return held_out


def training_rows(n: int, held_out: Indices) -> Indices:
    """Return the rows of 0, …, n − 1 that are not held out, in order.

    >>> import numpy as np
    >>> from regbook.folds import training_rows
    >>> training_rows(5, np.array([3, 1])).tolist()
    [0, 2, 4]
    """
    keep = np.ones(n, dtype=bool)
    keep[held_out] = False
    return np.flatnonzero(keep)


def _check_fold(fold: ArrayLike, number: int, n: int) -> Indices:
    is_pair = isinstance(fold, tuple | list) and len(fold) > 0 and np.ndim(fold[0]) > 0
    if is_pair or (rows := np.asarray(fold)).ndim != 1:
        raise ValueError(
            f"Fold {number} is not a flat list of row numbers. Give each fold as its held-out "
            "rows alone, not as a label or a (train, test) pair."
        )
    if rows.size == 0:
        raise ValueError(f"Fold {number} is empty. Every fold must hold out at least one row.")
    if rows.dtype.kind not in "iu":
        raise ValueError(
            f"Fold {number} holds values of type {rows.dtype}. "
            "Give whole row numbers; np.flatnonzero turns a mask into them."
        )
    outside = rows[(rows < 0) | (rows >= n)]
    if outside.size:
        raise ValueError(f"Fold {number} holds out row {outside[0]}. Use rows 0 to {n - 1}.")
    return rows.astype(np.intp)
