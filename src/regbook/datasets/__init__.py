"""The book's data: real sets that ship inside installed packages, and simulated ones.

Nothing is downloaded, and a package that holds data is imported only when its data are asked for.

A simulated sample is new each time. To repeat one, give an integer as `seed`. To repeat several,
give them all one NumPy generator, since samples with the same integer overlap.
"""

from typing import TYPE_CHECKING

from regbook._lazy import lazy_names

if TYPE_CHECKING:
    from regbook.datasets.measured import Terrain as Terrain
    from regbook.datasets.measured import diabetes as diabetes
    from regbook.datasets.measured import terrain as terrain
    from regbook.datasets.pictures import PICTURES as PICTURES
    from regbook.datasets.pictures import gray_picture as gray_picture
    from regbook.datasets.pictures import picture as picture
    from regbook.datasets.simulated import IsingSample as IsingSample
    from regbook.datasets.simulated import SparseProcess as SparseProcess
    from regbook.datasets.simulated import franke as franke
    from regbook.datasets.simulated import franke_sample as franke_sample
    from regbook.datasets.simulated import ising_ring as ising_ring
    from regbook.datasets.simulated import sparse_process as sparse_process
    from regbook.datasets.table import Dataset as Dataset
else:
    __all__, __getattr__, __dir__ = lazy_names(__name__)
