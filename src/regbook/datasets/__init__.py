"""The book's data: real sets that ship inside installed packages, and simulated ones.

Nothing is downloaded, and a package that holds data is imported only when its data are asked for.

A simulated sample is new each time. To repeat one, give an integer as `seed`. To repeat several,
give them all one NumPy generator, since samples with the same integer overlap.
"""

from regbook.datasets.measured import Terrain, diabetes, terrain
from regbook.datasets.pictures import PICTURES, gray_picture, picture
from regbook.datasets.simulated import (
    IsingSample,
    SparseProcess,
    franke,
    franke_sample,
    ising_ring,
    sparse_process,
)
from regbook.datasets.table import Dataset

__all__ = [
    "PICTURES",
    "Dataset",
    "IsingSample",
    "SparseProcess",
    "Terrain",
    "diabetes",
    "franke",
    "franke_sample",
    "gray_picture",
    "ising_ring",
    "picture",
    "sparse_process",
    "terrain",
]
