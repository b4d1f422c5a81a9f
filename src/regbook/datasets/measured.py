"""Real measurements that ship inside scikit-learn and matplotlib."""

from dataclasses import dataclass

import numpy as np

from regbook._checks.arrays import Matrix, Vector
from regbook._checks.scalars import check_count
from regbook.datasets.table import Dataset

__all__ = ["Terrain", "diabetes", "terrain"]

_KM_PER_DEGREE = 6371 * np.pi / 180


def diabetes() -> Dataset:
    """Return ten baseline measurements of 442 diabetes patients, and their progression a year on.

    The columns are in their original units: `age` in years, `sex` (1 or 2), body mass index `bmi`,
    average blood pressure `bp`, and six blood serum measurements: total cholesterol `tc`, low- and
    high-density lipoproteins `ldl` and `hdl`, `tch` (total cholesterol over HDL), `ltg` (possibly
    the log of triglycerides) and blood sugar `glu`. scikit-learn, which ships the data, calls those
    six s1 to s6. Source: Efron, Hastie, Johnstone and Tibshirani (2004), "Least Angle Regression".

    >>> from regbook.datasets import diabetes
    >>> data = diabetes()
    >>> data.X.shape, data.names[2], float(data.X[0, 2])
    ((442, 10), 'bmi', 32.1)
    """
    from sklearn.datasets import load_diabetes

    X, y = load_diabetes(return_X_y=True, scaled=False)
    return Dataset(X, y, ("age", "sex", "bmi", "bp", "tc", "ldl", "hdl", "tch", "ltg", "glu"))


@dataclass(frozen=True, eq=False)
class Terrain:
    """Heights on a regular grid: `elevation[i, j]`, in meters, lies at (`east[j]`, `north[i]`).

    `east` and `north` rise from 0, in kilometers from the south-west corner, so row 0 is the
    southern edge: draw it with `origin="lower"`. `X` and `y` list the same grid row by row.

    >>> from regbook.datasets import terrain
    >>> land = terrain(step=10)
    >>> land.elevation.shape, land.X.shape, land.y.shape
    ((35, 41), (1435, 2), (1435,))
    """

    elevation: Matrix
    east: Vector
    north: Vector

    @property
    def X(self) -> Matrix:
        """The position (east, north) of every grid point, one to a row."""
        return np.column_stack([grid.ravel() for grid in np.meshgrid(self.east, self.north)])

    @property
    def y(self) -> Vector:
        """The elevation at each row of `X`."""
        return self.elevation.flatten()


def terrain(step: int = 1) -> Terrain:
    """Return the elevation of about 30 km × 32 km around the Jacksboro fault, in Tennessee.

    The full grid has 344 × 403 points, 3 arc seconds apart; `step` keeps every step-th row and
    column. Source: `jacksboro_fault_dem.npz`, in matplotlib's sample data.

    >>> from regbook.datasets import terrain
    >>> terrain().elevation.shape
    (344, 403)
    """
    from matplotlib.cbook import get_sample_data

    step = check_count(step, "step")
    with np.load(str(get_sample_data("jacksboro_fault_dem.npz", asfileobj=False))) as grid:
        elevation = grid["elevation"][::-1]  # The file starts in the north.
        latitude = np.radians((grid["ymin"] + grid["ymax"]) / 2)
        north = np.arange(elevation.shape[0]) * grid["dy"] * _KM_PER_DEGREE
        east = np.arange(elevation.shape[1]) * grid["dx"] * _KM_PER_DEGREE * np.cos(latitude)
    return Terrain(elevation[::step, ::step].astype(np.float64), east[::step], north[::step])
