"""Which columns of X each feature makes."""

import numpy as np
import pandas as pd

from regbook._checks.arrays import Matrix
from regbook._checks.limits import check_size
from regbook.tables._columns import holds_numbers


class Layout:
    """What a design learns from its features, to lay out any rows in the same way."""

    def __init__(self, features: pd.DataFrame, max_entries: int) -> None:
        self.max_entries = max_entries
        self.lowest, self.levels, self.widths = {}, {}, {}
        names, baselines = [], []
        for label, column in features.items():
            if holds_numbers(column):
                self.lowest[label] = float(column.min())
                made = [str(label)]
            else:
                levels = column.astype("category").cat.remove_unused_categories().cat.categories
                self.levels[label] = levels.astype(object)
                made = [f"{label} = {level}" for level in levels]
                if len(made) > 1:
                    baselines.append(made.pop(0))
            self.widths[label] = len(made)
            names += made
        self.names, self.baselines = tuple(names), tuple(baselines)

    def encode(self, table: pd.DataFrame) -> Matrix:
        widest = max(self.widths, key=self.widths.__getitem__)
        cure = f"{widest!r} alone makes {self.widths[widest]:,} of its columns. Use fewer rows or "
        cure += "columns or, if you have the memory, give `design` a larger max_entries."
        check_size(len(table) * len(self.names), "numbers in X", cure, self.max_entries)
        X = np.empty((len(table), len(self.names)), order="F")
        start = 0
        for label, width in self.widths.items():
            block = X[:, start : start + width]
            if label in self.levels:
                levels = self.levels[label]
                codes = levels.get_indexer(table[label].astype(object))
                block[:] = codes[:, None] == np.arange(len(levels) - width, len(levels))
            else:
                block[:, 0] = table[label].to_numpy(dtype=float)
            start += width
        return X
