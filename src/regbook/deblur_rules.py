"""Deblurring past plain ridge: the noise level, a smoothness prior, and total variation.

The model is that of `regbook.blur`: Y = AΘBᵀ + noise, with independent noise and a scene that is
black outside the frame. Every function takes a gray picture of any shape, with at most
4,096 pixels along a side.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.fft import dctn, idctn

from regbook._checks.arrays import Matrix, Vector
from regbook._checks.scalars import check_count, check_positive
from regbook.blur import as_picture, blur, blur_matrix, deblur
from regbook.solvers.rounding import EPS

__all__ = ["SmoothDeblurring", "TVDeblurring", "deblur_smooth", "deblur_tv", "noise_level"]

Field = NDArray[np.float64]  # 2 × rows × columns: a vector (down, across) at each pixel.

_ERASED = 1e-4
_FEWEST_ERASED = 50  # Their root mean square is then good to about a tenth.
_RHOS = (0, 0.3, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.98, 0.99)
_LAMS = np.geomspace(1e-9, 1e3, 97)
_RELAXATION = 1.9  # Any value below 2 converges, and this takes about half the steps of 1.
_STEPS_PER_CHECK = 50


def noise_level(blurred: ArrayLike, width: float = 2.0) -> float:
    """Estimate σ as the root mean square of the modes that the blur dims below 10⁻⁴.

    Those modes hold noise and almost nothing else. `width` is as in `regbook.blur.blur_matrix`.

    >>> import numpy as np
    >>> from regbook.blur import blur
    >>> from regbook.deblur_rules import noise_level
    >>> noise = np.random.default_rng(0).normal(size=(60, 80))
    >>> round(noise_level(blur(np.eye(60, 80)) + 0.01 * noise), 3)
    0.01
    """
    fit = deblur(blurred, width)
    erased = fit.components[fit.singular_values < _ERASED]
    if erased.size < _FEWEST_ERASED:
        raise ValueError(
            f"The blur erases only {erased.size} modes of this picture, and measuring the noise "
            f"takes {_FEWEST_ERASED}. That needs a larger picture or a wider blur; "
            "deblur_smooth needs no noise level."
        )
    return float(np.sqrt(np.mean(erased**2)))


@dataclass(frozen=True, eq=False)
class SmoothDeblurring:
    """A picture deblurred under a smoothness prior, with the choices that GCV made.

    - `estimate`: the picture Θ̂. It is not clipped to [0, 1].
    - `level`: the gray level that it is shrunk toward.
    - `rho`, `lam`: the correlation of neighboring pixels, and the penalty.

    >>> import numpy as np
    >>> from regbook.blur import blur
    >>> from regbook.deblur_rules import deblur_smooth
    >>> round(deblur_smooth(blur(np.full((8, 12), 0.3))).level, 6)
    0.3
    """

    estimate: Matrix
    level: float
    rho: float
    lam: float


def deblur_smooth(blurred: ArrayLike, width: float = 2.0) -> SmoothDeblurring:
    """Minimize ‖Y − AΘBᵀ‖² + λ‖Z‖² over Θ = level + KZLᵀ, with ρ and λ chosen by GCV.

    KKᵀ and LLᵀ have the entries ρ^|i − j|, so the penalty expects neighboring pixels to have
    correlation ρ. The level comes first, from regressing Y on the blur of a white picture. The
    search covers 14 values of ρ from 0 to 0.99, and λ from 10⁻⁹ to 10³. It trusts the model: a
    wrong `width`, correlated noise or a bright scene outside the frame can ruin the result.

    >>> import numpy as np
    >>> from regbook.blur import blur
    >>> from regbook.datasets import picture
    >>> from regbook.deblur_rules import deblur_smooth
    >>> noise = np.random.default_rng(0).normal(size=(100, 100))
    >>> fit = deblur_smooth(blur(picture("cat")) + 0.01 * noise)
    >>> print(f"RMS error {np.sqrt(np.mean((fit.estimate - picture('cat')) ** 2)):.2f}")
    RMS error 0.04
    """
    Y = as_picture(blurred, "blurred")
    level, centered = _regress_out(Y, blur(np.ones_like(Y), width))
    candidates = []
    for rho in _RHOS:
        (d, P, left), (e, Q, right) = (_prior_modes(size, width, rho) for size in Y.shape)
        squares, c = np.outer(d, e), P.T @ centered @ Q
        scores = [_gcv(c, lam / (squares + lam)) for lam in _LAMS]
        lam = float(_LAMS[np.argmin(scores)])
        estimate = level + left @ (c / (squares + lam)) @ right.T
        candidates.append((min(scores), SmoothDeblurring(estimate, level, float(rho), lam)))
    return min(candidates, key=lambda candidate: candidate[0])[1]


@dataclass(frozen=True, eq=False)
class TVDeblurring:
    """A picture deblurred by total variation, with its certificate.

    - `estimate`: the picture Θ̂. It is not clipped to [0, 1].
    - `gap`: duality gap over objective. No picture's objective is lower by more than this share.
    - `steps`: how many steps that took.

    >>> import numpy as np
    >>> from regbook.deblur_rules import deblur_tv
    >>> deblur_tv(np.eye(6, 9), 0.01).gap <= 1e-6
    True
    """

    estimate: Matrix
    gap: float
    steps: int


def deblur_tv(
    blurred: ArrayLike,
    lam: float,
    width: float = 2.0,
    *,
    tol: float = 1e-6,
    max_steps: int = 200_000,
) -> TVDeblurring:
    """Minimize ‖Y − AΘBᵀ‖² + λ·TV(Θ), until the relative duality gap is at most `tol`.

    TV(Θ) sums, over the pixels, the length of the vector of differences to the next pixel down
    and the next across; a difference across the frame counts as 0. The method is Chambolle and
    Pock's, over-relaxed: a ridge step in the blur's modes alternates with a step in the dual
    vectors, which are clipped to length λ/2. An uncertified picture is never returned.

    >>> import numpy as np
    >>> from regbook.blur import blur
    >>> from regbook.deblur_rules import deblur_tv
    >>> edge = np.tile(np.arange(20) >= 10, (12, 1)).astype(float)
    >>> deblur_tv(blur(edge), 1e-3).estimate[6, 8:12].round(1).clip(0).tolist()
    [0.0, 0.0, 1.0, 1.0]
    """
    Y, lam = as_picture(blurred, "blurred"), check_positive(lam, "lam")
    tol, max_steps = check_positive(tol, "tol"), check_count(max_steps, "max_steps")
    fit = deblur(Y, width)
    U, W, s = fit.row_basis, fit.column_basis, fit.singular_values
    # The dual vectors are of size λ, and the differences that move them scale with the contrast.
    # Any step converges; this one was quick on photographs.
    dual_step = min(4 * lam / (float(np.ptp(Y)) or 1.0), 4.0)
    damping = 8 * dual_step  # Differencing has a squared norm below 8.
    from_data, divisor = s * fit.components, s**2 + damping

    picture, dual = Y.copy(), np.zeros((2, *Y.shape))
    for step in range(1, max_steps + 1):
        pulled = U.T @ (damping * picture - _differences_transposed(dual)) @ W
        new_picture = U @ ((from_data + pulled) / divisor) @ W.T
        new_dual = dual + dual_step * _differences(2 * new_picture - picture)
        new_dual /= np.maximum(1, _lengths(new_dual) * (2 / lam))
        if step % _STEPS_PER_CHECK == 0:
            gap = _relative_gap(Y, lam, width, new_picture, new_dual)
            if gap <= tol:
                return TVDeblurring(new_picture, gap, step)
        picture += _RELAXATION * (new_picture - picture)
        dual += _RELAXATION * (new_dual - dual)
    raise RuntimeError(
        f"The duality gap did not reach {tol:g} in {max_steps} steps. Raise max_steps or tol."
    )


def _relative_gap(Y: Matrix, lam: float, width: float, picture: Matrix, dual: Field) -> float:
    """Return (objective − lower bound) / objective.

    Write D for `_differences`. If AᵀwB = Dᵀp and no vector of p is longer than λ/2, then every
    objective is at least 2⟨w, Y⟩ − ‖w‖². The residual and `dual` are nearly such a pair.
    """
    residual = Y - blur(picture, width)
    objective = np.vdot(residual, residual) + lam * _lengths(_differences(picture)).sum()
    if objective <= EPS * np.vdot(Y, Y):
        return 0.0  # A flat picture fits exactly, and no objective is below 0.
    _, w = _regress_out(residual, blur(np.ones_like(Y), width))  # Dᵀp always sums to 0.
    p = dual + _field_with(blur(w, width) - _differences_transposed(dual))
    w = w / max(1, _lengths(p).max() * 2 / lam)
    gap = 1 - (2 * np.vdot(w, Y) - np.vdot(w, w)) / objective
    return float(np.maximum(gap, 0))  # Python's max would pass a NaN off as 0.


def _field_with(target: Matrix) -> Field:
    """Return the smallest p with Dᵀp = `target`, which sums to 0. Cosines diagonalize DᵀD."""
    down, across = (4 * np.sin(np.pi * np.arange(size) / (2 * size)) ** 2 for size in target.shape)
    eigenvalues = down[:, None] + across
    eigenvalues[0, 0] = np.inf
    return _differences(idctn(dctn(target, norm="ortho") / eigenvalues, norm="ortho"))


def _differences(picture: Matrix) -> Field:
    field = np.zeros((2, *picture.shape))
    field[0, :-1] = picture[1:] - picture[:-1]
    field[1, :, :-1] = picture[:, 1:] - picture[:, :-1]
    return field


def _differences_transposed(field: Field) -> Matrix:
    """Return Dᵀp, for a p that is 0 wherever `_differences` leaves a 0 at the frame."""
    picture = -field[0] - field[1]
    picture[1:] += field[0, :-1]
    picture[:, 1:] += field[1, :, :-1]
    return picture


def _lengths(field: Field) -> Matrix:
    return np.sqrt(field[0] ** 2 + field[1] ** 2)


def _regress_out(picture: Matrix, pattern: Matrix) -> tuple[float, Matrix]:
    """Return the least-squares coefficient of `pattern` in `picture`, and what is left."""
    coefficient = float(np.vdot(picture, pattern) / np.vdot(pattern, pattern))
    return coefficient, picture - coefficient * pattern


def _prior_modes(size: int, width: float, rho: float) -> tuple[Vector, Matrix, Matrix]:
    """Return d, Q and CBQ, where Cᵢⱼ = ρ^|i − j| and BCB = Q·diag(d)·Qᵀ."""
    pixels, B = np.arange(size), blur_matrix(size, width)
    CB = float(rho) ** np.abs(pixels[:, None] - pixels) @ B
    d, Q = np.linalg.eigh(B @ CB)
    return np.maximum(d, 0), Q, CB @ Q


def _gcv(components: Matrix, dropped: Matrix) -> float:
    """Return RSS / (n − df)², from the share 1 − f that is dropped of each mode."""
    residuals = dropped * components
    return float(np.vdot(residuals, residuals) / dropped.sum() ** 2)
