"""Folds: which rows each round of cross-validation trains on, and which it holds out."""

from collections.abc import Iterable, Iterator
from numbers import Integral
from operator import length_hint
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from regbook._checks.arrays import Indices
from regbook._checks.labels import check_indexes, index_of
from regbook._checks.limits import MAX_FOLDS, check_size
from regbook._checks.scalars import Seed, check_count, is_missing

__all__ = ["Folds", "HeldOut", "Seed", "Splitter", "check_folds", "kfold", "training_rows"]

_FEWER_FOLDS = "Use fewer folds; ridge_loo leaves out each row of ridge at the cost of one fit."


class Splitter(Protocol):
    """An object that makes (training rows, held-out rows) pairs, as scikit-learn's `KFold` does."""

    def split(self, X: Any, y: Any, groups: Any, /) -> Iterable[tuple[ArrayLike, ArrayLike]]:
        """Yield a pair of lists of row numbers for each fold."""


Folds = int | Iterable[ArrayLike] | Iterable[tuple[ArrayLike, ArrayLike]] | Splitter


class HeldOut(list[Indices]):
    """A list of the rows that each fold holds out, which also knows the rows that it trains on.

    Those need not be all the others, so ask `training` or `pairs` for them.

    - `used`: the rows that the folds were cut from. Nothing may be learned from any other row.
    - `is_partition`: whether no row is held out twice, and each fold trains on all other used rows.

    >>> from regbook.folds import check_folds
    >>> folds = check_folds([([0], [1]), ([0, 1], [2])], 4)
    >>> folds[0].tolist(), folds.training(0).tolist(), folds.used.tolist(), folds.is_partition
    ([1], [0], [0, 1, 2], False)
    """

    def __init__(
        self,
        held_out: Iterable[Indices],
        used: Indices,
        training: list[Indices] | None = None,
        source: Any = None,
    ) -> None:
        super().__init__(held_out)
        self.used, self._training = used, training
        # The groups that the folds were made from, whose index must be that of X.
        self._source = None if index_of(source) is None else source.copy()
        self.is_partition = training is None or (
            np.bincount(np.concatenate(self)).max() == 1
            and all(_lists_once(np.concatenate(pair), len(used)) for pair in self.pairs())
        )

    def training(self, k: int) -> Indices:
        """Return the rows that fold k trains on."""
        if self._training is None:
            return training_rows(len(self.used), self[k])
        return self._training[k]

    def pairs(self) -> Iterator[tuple[Indices, Indices]]:
        """Yield (training rows, held-out rows) for each fold, as scikit-learn's `cv=` expects."""
        return ((self.training(k), rows) for k, rows in enumerate(self))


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
            f"Cannot cut {n} rows into {k!r} folds. "
            "Use a whole number of folds, from 2 up to the number of rows."
        )
    check_size(n, "rows", "Give the number of rows of X.")
    check_size(k, "folds", _FEWER_FOLDS, MAX_FOLDS)
    return np.array_split(np.random.default_rng(seed).permutation(n), k)


def check_folds(
    folds: Folds,
    n: int,
    seed: Seed = 0,
    *,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    groups: ArrayLike | None = None,
) -> HeldOut:
    """Turn a `folds=` argument for n rows into a `HeldOut`. It may be any of these:

    - A number, for `kfold(n, folds, seed)`. With `groups`, whole groups are dealt into the folds.
    - A splitter of scikit-learn, which is given `X`, `y` and `groups`.
    - A pair (training rows, held-out rows) for each fold. A row that is in no pair is not used.
    - The held-out rows of each fold, no row in two. A fold trains on all the other rows.

    Rows are given by position, and there must be at least two folds. With `groups`, a label for
    each row, no fold may train on a group that it holds out.

    >>> from regbook.folds import check_folds
    >>> [fold.tolist() for fold in check_folds([[0, 1], [3]], 4)]
    [[0, 1], [3]]
    """
    source = folds._source if isinstance(folds, HeldOut) else None
    check_indexes(X=X, y=y, groups=groups)
    check_indexes(X=X, y=y, groups=source)
    numbers = None if groups is None else number_labels(groups, "groups", n)
    given: Any = folds
    if isinstance(given, str | bytes) or not (np.iterable(given) or hasattr(given, "split")):
        k = np.asarray(given).item()
        if numbers is not None:
            return deal_groups(numbers, check_count(k, "folds", 2), seed, groups)
        return HeldOut(kfold(n, k, seed), np.arange(n))

    if isinstance(given, tuple) and is_pair(given) and not any(map(is_pair, given)):
        raise ValueError(
            "folds looks like one (training, held-out) pair. Give a list of at least 2 pairs. "
            "If these are the held-out rows of two folds, give them as a list."
        )
    indexes = [index for index in map(index_of, (X, y)) if index is not None]
    relabeled = any(not np.array_equal(index, np.arange(n)) for index in indexes)
    if not np.iterable(given):
        pairs = _split(given, np.zeros((n, 1)) if X is None else X, y, groups)
        held_out, training = _read_folds(pairs, n, relabeled)
        used = np.arange(n)
    elif isinstance(given, HeldOut) and given._training is not None:
        held_out, training = _read_folds(given.pairs(), n, relabeled)
        used = given.used[given.used < n]
    else:
        held_out, training = _read_folds(given, n, relabeled)
        used = np.flatnonzero(_counts([*training, *held_out], n)) if training else np.arange(n)
    result = HeldOut(held_out, used, training or None, source)
    if numbers is not None:
        _check_groups_apart(result, numbers)
    return result


def training_rows(n: int, held_out: Indices) -> Indices:
    """Return the rows of 0, …, n − 1 that are not held out, in order.

    >>> import numpy as np
    >>> from regbook.folds import training_rows
    >>> training_rows(5, np.array([3, 1])).tolist()
    [0, 2, 4]
    """
    check_size(check_count(n, "n"), "rows", "Give the number of rows of X.")
    keep = np.ones(n, dtype=bool)
    keep[held_out] = False
    return np.flatnonzero(keep)


def is_pair(fold: Any) -> bool:
    """Say whether a fold is given as (training rows, held-out rows)."""
    return length_hint(fold) == 2 and all(map(np.iterable, fold))


def number_labels(labels: ArrayLike, name: str, n: int | None = None) -> Indices:
    """Number the labels of n rows, of any kind, in order of first appearance. None may be a gap."""
    cells = np.asarray(labels, dtype=object)
    if cells.ndim != 1 or cells.size == 0 or n not in (None, len(cells)):
        rows = "each row" if n is None else f"each of {n} rows"
        raise ValueError(f"{name} has shape {cells.shape}. Give a flat list, a label for {rows}.")
    if isinstance(labels, np.ma.MaskedArray):
        cells = np.where(np.ma.getmaskarray(labels), np.nan, cells)
    seen: dict[object, int] = {}
    numbers = np.array([seen.setdefault(label, len(seen)) for label in cells])
    for label, number in seen.items():
        if is_missing(label):
            row = np.argmax(numbers == number)
            raise ValueError(f"{name} has a missing label at row {row}. Give each row its label.")
    return numbers


def deal_groups(numbers: Indices, k: int | None, seed: Seed, source: Any = None) -> HeldOut:
    """Deal the groups 0, 1, … of the rows into k folds, or with no k into a fold each."""
    groups = int(numbers.max()) + 1
    count = groups if k is None else check_count(k, "k", least=2)
    if not 2 <= count <= groups:
        raise ValueError(
            f"Cannot deal {groups} groups of rows into {count} folds. "
            "Use at least 2 folds, and no more folds than groups."
        )
    fold_of = np.arange(groups)
    if k is not None:
        for fold, hand in enumerate(kfold(groups, k, seed)):
            fold_of[hand] = fold
    rows = np.argsort(fold_of[numbers], kind="stable")
    ends = np.cumsum(np.bincount(fold_of[numbers]))[:-1]
    return HeldOut(np.split(rows, ends), np.arange(len(numbers)), source=source)


def _split(splitter: Any, X: ArrayLike, y: Any, groups: Any) -> Iterable[Any]:
    if isinstance(splitter, type):
        raise ValueError(f"folds is the class itself. Call it, as in {splitter.__name__}().")
    if hasattr(splitter, "get_n_splits"):
        check_size(splitter.get_n_splits(X, y, groups), "folds", _FEWER_FOLDS, MAX_FOLDS)
    return splitter.split(X, y, groups)


def _read_folds(
    folds: Iterable[Any], n: int, relabeled: bool
) -> tuple[list[Indices], list[Indices]]:
    """Return each fold's held-out rows, and its training rows if the folds are pairs."""
    held_out, training, size = [], [], 0
    for number, fold in enumerate(folds):
        sides = fold if is_pair(fold) else [fold]
        parts = [_check_rows(rows, number, n, relabeled) for rows in sides]
        if len(parts) == 2:
            _check_pair(parts[0], parts[1], number, n)
            training.append(parts[0])
        held_out.append(parts[-1])
        size += sum(map(len, parts))
        check_size(number + 1, "folds", _FEWER_FOLDS, MAX_FOLDS)
        check_size(size, "row numbers in the folds", _FEWER_FOLDS)
    if len(held_out) < 2:
        spent = "" if held_out else " A generator can be read only once, so keep it as a list."
        raise ValueError(
            f"The number of folds is {len(held_out)}, and a standard error needs at least 2.{spent}"
        )
    if 0 < len(training) < len(held_out):
        raise ValueError("Only some folds are (training, held-out) pairs. Give each as a pair.")
    if not training and (times := _counts(held_out, n)).max() > 1:
        raise ValueError(
            f"folds holds out row {times.argmax()} more than once. If the folds are meant to "
            "overlap, give each as a pair: (training rows, held-out rows)."
        )
    return held_out, training


def _check_rows(fold: Any, number: int, n: int, relabeled: bool) -> Indices:
    if not np.iterable(fold) or np.iterable(next(iter(fold), 0)):
        raise ValueError(
            f"Fold {number} is neither a flat list of row numbers nor a (training, held-out) pair "
            "of them. If you have a label for each row, use regbook.validation.group_folds(labels)."
        )
    if relabeled and hasattr(fold, "get_indexer"):
        raise ValueError(
            f"Fold {number} holds labels from an index, which here are not the rows' positions. "
            "X.index.get_indexer(labels) gives those."
        )
    rows = np.asarray(fold)
    if rows.size == 0:
        raise ValueError(f"Fold {number} is empty. It needs rows to train on and to hold out.")
    if rows.dtype.kind not in "iu":
        raise ValueError(
            f"Fold {number} holds values of type {rows.dtype}. "
            "Give whole row numbers; np.flatnonzero turns a mask into them."
        )
    outside = rows[(rows < 0) | (rows >= n)]
    if outside.size:
        raise ValueError(
            f"Fold {number} has row {outside[0]}, but the rows are 0 to {n - 1}. "
            "Give the whole of the data that the folds were made for."
        )
    return rows.astype(np.intp)


def _check_pair(training: Indices, held_out: Indices, number: int, n: int) -> None:
    times = np.bincount(held_out, minlength=n)
    if times.max() > 1:
        raise ValueError(f"Fold {number} holds out row {times.argmax()} twice. List it once.")
    if (both := training[times[training] > 0]).size:
        raise ValueError(
            f"Fold {number} trains on row {both[0]}, which it also holds out. "
            "Take the held-out rows out of its training rows."
        )


def _check_groups_apart(folds: HeldOut, groups: Indices) -> None:
    for number, (training, held_out) in enumerate(folds.pairs()):
        if (shared := held_out[np.isin(groups[held_out], groups[training])]).size:
            raise ValueError(
                f"Fold {number} holds out row {shared[0]}, but trains on others of its group. "
                "Use folds that keep groups whole, such as a number of folds or GroupKFold."
            )


def _lists_once(rows: Indices, count: int) -> bool:
    """Say whether `rows` has `count` entries, all different."""
    return len(rows) == count and bool(np.bincount(rows).max() == 1)


def _counts(lists: list[Indices], n: int) -> Indices:
    """Count how many times each of the n rows is listed."""
    counts = np.zeros(n, dtype=np.intp)
    for rows in lists:
        np.add.at(counts, rows, 1)
    return counts
