"""Kernels, kernel ridge regression, and explicit features that approximate a kernel.

A kernel is a function of two tables of points, A and B, that returns the matrix of k(aᵢ, bⱼ). A
feature map is a function from a table of points to a design matrix. Neither builds a matrix of
more than 10⁸ entries. Columns that have names are matched by name.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import eigh
from scipy.spatial.distance import cdist

from regbook._checks.arrays import Matrix, Vector, as_matrix, check_data, check_lams
from regbook._checks.labels import Columns, columns_of
from regbook._checks.limits import check_size
from regbook._checks.scalars import Seed, check_count, check_flag, check_nonnegative, check_positive
from regbook.solvers.rounding import EPS

__all__ = [
    "KernelRidge",
    "fourier_features",
    "gaussian_kernel",
    "kernel_ridge",
    "nystrom_features",
    "polynomial_kernel",
]

Kernel = Callable[[ArrayLike, ArrayLike], Matrix]
FeatureMap = Callable[[ArrayLike], Matrix]

# Beyond this condition number of K + λI, rounding leaves fewer than about three digits.
_WORST_CONDITION = 1e12
_MAX_POINTS = 10_000
_ENTRIES_AT_ONCE = 10**7
_FEWER_FEATURES = "Use fewer features, or map some of the rows at a time."


def polynomial_kernel(degree: int = 2, offset: float = 1.0) -> Kernel:
    """Return the kernel k(x, x′) = (offset + xᵀx′)ᵈ, where d is `degree`.

    `degree=1, offset=0` gives the linear kernel, for which kernel ridge is plain ridge.

    >>> from regbook.kernels import polynomial_kernel
    >>> kernel = polynomial_kernel(2)
    >>> kernel([[1, 2]], [[1, 0], [1, 1]]).tolist()
    [[4.0, 16.0]]
    """
    degree, offset = check_count(degree, "degree"), check_nonnegative(offset, "offset")

    def kernel(A: ArrayLike, B: ArrayLike) -> Matrix:
        left, right = _as_points(A, B)
        with np.errstate(over="ignore", invalid="ignore"):
            K: Matrix = left @ right.T
            K += offset
            K **= degree
        if not np.isfinite(K).all():
            raise ValueError(f"The kernel of degree {degree} overflows. Scale the points down.")
        return K

    return kernel


def gaussian_kernel(gamma: float = 1.0) -> Kernel:
    """Return the kernel k(x, x′) = exp(−γ‖x − x′‖²), a bump of standard deviation 1/√(2γ).

    >>> from regbook.kernels import gaussian_kernel
    >>> kernel = gaussian_kernel(gamma=1)
    >>> kernel([0], [0, 1, 2]).round(3).tolist()
    [[1.0, 0.368, 0.018]]
    """
    gamma = check_positive(gamma, "gamma")

    def kernel(A: ArrayLike, B: ArrayLike) -> Matrix:
        # From differences: ‖x‖² − 2xᵀx′ + ‖x′‖² would cancel for points far from the origin.
        exponents: Matrix = cdist(*_as_points(A, B), "sqeuclidean")
        exponents *= -gamma
        return np.exp(exponents, out=exponents)

    return kernel


@dataclass(frozen=True, eq=False)
class KernelRidge:
    """The fitted functions θ₀ + Σ αᵢ·k(xᵢ, x), one for each λ.

    - `lams`: the penalties, in the order given.
    - `alphas`: α, with a row for each λ and a column for each training point.
    - `intercepts`: θ₀ for each λ.
    - `points`, `kernel`: the training points xᵢ, and k.
    - `columns`: the names of the columns if X was a table, and otherwise None.

    >>> from regbook.kernels import gaussian_kernel, kernel_ridge
    >>> kernel_ridge([0, 1, 2], [1, 3, 2], [0.1, 1], gaussian_kernel()).alphas.shape
    (2, 3)
    """

    lams: Vector
    alphas: Matrix
    intercepts: Vector
    points: Matrix
    kernel: Kernel
    columns: Columns = None

    def predict(self, X: ArrayLike) -> Matrix:
        """Return predictions with a row for each λ and a column for each row of X, up to 10⁸."""
        new = as_matrix(X, "X", self.points.shape[1], self.columns)
        cure = "Predict some of the rows at a time."
        check_size(len(self.lams) * len(new), "predictions (penalties × rows)", cure)
        step = _ENTRIES_AT_ONCE // len(self.points)
        parts = (new[start : start + step] for start in range(0, len(new), step))
        sums = [self.alphas @ _evaluate(self.kernel, self.points, part) for part in parts]
        return self.intercepts[:, None] + np.hstack(sums)


def kernel_ridge(
    X: ArrayLike, y: ArrayLike, lams: ArrayLike, kernel: Kernel, *, intercept: bool = True
) -> KernelRidge:
    """Minimize ‖y − θ₀ − Kα‖² + λ·αᵀKα for each λ, where Kᵢⱼ = k(xᵢ, xⱼ).

    The answer is α = (K + λI)⁻¹(y − θ₀), with θ₀ such that Σαᵢ = 0. `intercept=False` fixes θ₀ = 0,
    as scikit-learn's `KernelRidge` does. X is used as it is, so scale its columns first if their
    units differ. One eigendecomposition of K serves every λ, in O(n³) time and three n × n
    arrays. The limit is n = 10,000, which takes 2.4 GB.

    K squares the condition number of the features behind it. A λ so small that K + λI has a
    condition number above 10¹² is refused, since rounding would then decide the fit.

    >>> from regbook.kernels import gaussian_kernel, kernel_ridge
    >>> fit = kernel_ridge([0, 1, 2], [1, 3, 2], [0, 1e6], gaussian_kernel())
    >>> fit.predict([1]).round(3).tolist()
    [[3.0], [2.0]]
    """
    columns, (X, y) = columns_of(X), check_data(X, y)
    lams, intercept = check_lams(lams), check_flag(intercept, "intercept")
    cure = "To use every row, give ridge_path the columns of nystrom_features or fourier_features."
    check_size(len(X), "rows for kernel_ridge", cure, _MAX_POINTS)
    d, Q = _eigenpairs(kernel, X)
    smallest = d[0] + lams.min()
    if smallest <= d[-1] / _WORST_CONDITION:
        raise ValueError(
            f"lams has the value {lams.min():g}, at which K + λI is singular to within rounding. "
            f"Use λ above {1.1 * d[-1] / _WORST_CONDITION:.2g}, or scale X, or fit the features."
        )
    inverse = 1 / (d + lams[:, None])  # (K + λI)⁻¹ in the basis Q, a row for each λ
    level = y.mean() if intercept else 0.0
    c, ones = Q.T @ (y - level), Q.sum(axis=0)
    shifts = inverse @ (ones * c) / (inverse @ ones**2) if intercept else np.zeros(len(lams))
    alphas = (inverse * (c - shifts[:, None] * ones)) @ Q.T
    return KernelRidge(lams, alphas, level + shifts, X.copy(), kernel, columns)


def nystrom_features(landmarks: ArrayLike, kernel: Kernel) -> FeatureMap:
    """Return the feature map z(x) = k(x, L)·k(L, L)^(−1/2), for the rows L of `landmarks`.

    Then z(x)ᵀz(x′) ≈ k(x, x′), exactly so if either point is a landmark. There are as many features
    as landmarks, but each one mixes them. Directions in which k(L, L) is zero to within rounding
    are left out of the inverse. The method is that of Williams and Seeger (2001).
    The limit is 10,000 landmarks.

    >>> import numpy as np
    >>> from regbook.kernels import gaussian_kernel, nystrom_features
    >>> kernel, x = gaussian_kernel(), [0, 1, 2]
    >>> Z = nystrom_features(x, kernel)(x)
    >>> np.allclose(Z @ Z.T, kernel(x, x))
    True
    """
    columns, points = columns_of(landmarks, "landmarks"), as_matrix(landmarks, "landmarks").copy()
    check_size(len(points), "landmarks", "Take a random sample of them.", _MAX_POINTS)
    d, Q = _eigenpairs(kernel, points)
    keep = d > EPS * len(d) * d[-1]
    whiten, rotate = Q[:, keep] / np.sqrt(d[keep]), Q[:, keep].T

    def features(X: ArrayLike) -> Matrix:
        new = as_matrix(X, "X", points.shape[1], columns)
        check_size(len(new) * len(points), "entries (rows × features)", _FEWER_FEATURES)
        Z: Matrix = _evaluate(kernel, new, points) @ whiten @ rotate
        return Z

    return features


def fourier_features(inputs: int, count: int, gamma: float = 1.0, seed: Seed = 0) -> FeatureMap:
    """Return the random feature map z(x) = √(2/m)·cos(Ωᵀx + b), with m = `count` features.

    Ω has N(0, 2γ) entries and a row for each of the `inputs`, and b is uniform on [0, 2π]. Both are
    drawn once, so training and test points share them. Then z(x)ᵀz(x′) is an unbiased estimate of
    exp(−γ‖x − x′‖²), whose error falls as 1/√m. The method is that of Rahimi and Recht (2007).

    Equal arguments give the same map; change `seed` for another. The first table that a map is
    given fixes the names of its columns. Ω may have up to 10⁸ entries.

    >>> from regbook.kernels import fourier_features
    >>> Z = fourier_features(inputs=1, count=20_000, gamma=1)([0, 1])
    >>> round(float(Z[0] @ Z[1]), 1)
    0.4
    """
    shape = check_count(inputs, "inputs"), check_count(count, "count")
    check_size(shape[0] * shape[1], "frequencies (inputs × count)", "Use fewer features.")
    rng = np.random.default_rng(seed)
    frequencies = np.sqrt(2 * check_positive(gamma, "gamma")) * rng.standard_normal(shape)
    phases = rng.uniform(0, 2 * np.pi, count)
    columns: Columns = None

    def features(X: ArrayLike) -> Matrix:
        nonlocal columns
        new = as_matrix(X, "X", inputs, columns)
        columns = columns or columns_of(X)
        check_size(len(new) * len(phases), "entries (rows × features)", _FEWER_FEATURES)
        waves: Matrix = np.cos(new @ frequencies + phases)
        return waves * float(np.sqrt(2 / count))

    return features


def _eigenpairs(kernel: Kernel, points: Matrix) -> tuple[Vector, Matrix]:
    """Return the kernel matrix's eigenvalues, smallest first, and its eigenvectors."""
    if not callable(kernel):
        raise ValueError(f"kernel is {kernel!r}. Give a function, such as gaussian_kernel(1.0).")
    # A copy in LAPACK's order, to be overwritten by Q: the kernel may have kept its own.
    K = np.array(_evaluate(kernel, points, points), order="F")
    slack = np.sqrt(EPS) * np.abs(K).max()
    if (K - K.T).max() > slack:
        raise ValueError("kernel(X, X) is not a symmetric matrix. Use a k with k(a, b) = k(b, a).")
    d, Q = eigh(K, overwrite_a=True, check_finite=False, driver="evd")
    if d[0] < -slack:
        raise ValueError(
            f"The kernel matrix has the negative eigenvalue {d[0]:g}. "
            "Use a positive semidefinite kernel."
        )
    return d, Q


def _evaluate(kernel: Kernel, A: Matrix, B: Matrix) -> Matrix:
    K = np.asarray(kernel(A, B))
    if K.shape != (len(A), len(B)) or K.dtype.kind not in "biuf" or not np.isfinite(K).all():
        raise ValueError(
            f"The kernel's result is not a {len(A)} × {len(B)} matrix of finite numbers. "
            "Give a function of two tables that returns the matrix of k(aᵢ, bⱼ)."
        )
    return K.astype(np.float64, copy=False)


def _as_points(A: ArrayLike, B: ArrayLike) -> tuple[Matrix, Matrix]:
    left, right = as_matrix(A, "A"), as_matrix(B, "B", names=columns_of(A, "A"))
    check_size(len(left) * len(right), "pairs of points", "Give some of the rows at a time.")
    if left.shape[1] != right.shape[1]:
        raise ValueError(
            f"A has {left.shape[1]} columns, but B has {right.shape[1]}. "
            "Give both a row for each point and the same columns."
        )
    return left, right
