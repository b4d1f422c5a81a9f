"""The elastic net or lasso for one penalty, l1·‖θ‖₁ + l2·‖θ‖², from any starting point.

With the signs of the nonzero coefficients fixed, the objective is a quadratic, and one Newton
step reaches its minimum. If a coefficient would change sign on the way, stop there and drop it.
Otherwise let in the columns whose correlation exceeds l1/2, and repeat. The objective never
rises and there are finitely many patterns of signs, so this ends at the optimum.

`Descent` takes its steps from the cross-products, which is fast. `CarefulDescent` takes them from
Z itself, which keeps twice as many digits when columns are nearly dependent. Along a path,
`elastic_net` can often guess the signs, and needs neither.
"""

import numpy as np
from scipy.linalg.lapack import dgeqrf, dposv, dpotrs

from regbook._checks.arrays import Indices, Matrix, Vector
from regbook.solvers.duality import MARGIN, relative_gaps
from regbook.solvers.problem import Problem
from regbook.solvers.rounding import EPS, TINY

__all__: list[str] = []

# A guess of the signs is mended at most so many times, and only if at most so many are wrong.
MENDINGS = 2
WRONG_SIGNS = 5


def elastic_net(problem: Problem, l1: Vector, l2: Vector, start: Vector) -> Matrix:
    """Return the coefficients for each of the decreasing penalties, a row for each.

    The path is nearly straight in l1, so each fit begins by extending the line through the last
    two. That usually guesses its signs, and then there is no need to descend.
    """
    coefs, falls = np.zeros((len(l1), len(start))), np.diff(l1, prepend=l1[0]).tolist()
    coef = old_coef = start
    u = old_u = _partial_correlations(problem, start)
    for i, penalties in enumerate(zip(l1.tolist(), l2.tolist(), strict=True)):
        reach = falls[i] / falls[i - 1] if i and falls[i - 1] else 0.0
        try:
            fit = _from_guess(problem, *penalties, u + reach * (u - old_u))
            if fit is None:
                guess = coef + reach * (coef - old_coef)
                best = Descent(problem, *penalties, np.where(guess * coef > 0, guess, 0.0)).run()
                fit = best, _partial_correlations(problem, best)
        except np.linalg.LinAlgError:
            break  # the duality gap exposes what is left
        (old_coef, old_u), (coef, u) = (coef, u), fit
        coefs[i] = coef
    return coefs


def _partial_correlations(problem: Problem, coef: Vector) -> Vector:
    """Return uⱼ = zⱼᵀ(y − Zθ + zⱼθⱼ), the correlation with the residual that leaves out j."""
    return problem.correlations(coef) + problem.norms**2 * coef


def _from_guess(problem: Problem, l1: float, l2: float, u: Vector) -> tuple[Vector, Vector] | None:
    """Return the optimal θ and its partial correlations, if `u` is a good enough guess of them.

    The optimum has the signs of soft_threshold(u, l1/2). So solve with those signs, and compute u
    again: if the signs are the same, this is the optimum. Only tall problems gain by trying.
    """
    gram, bound = problem.gram, l1 / 2 * (1 + MARGIN)
    signs = np.sign(u) * (np.abs(u) > bound)
    for _ in range(1 + MENDINGS):
        active, coef = signs.nonzero()[0], np.zeros(len(u))
        if gram is None or not active.size:
            break
        rows = gram.take(active, axis=0)
        coef[active] = theta = _solve(rows.T[active], l2, (problem.zy - l1 / 2 * signs)[active])
        u = problem.zy - theta.dot(rows) + gram.diagonal() * coef
        guess, signs = signs, np.sign(u) * (np.abs(u) > bound)
        wrong = np.count_nonzero(signs - guess)
        if not wrong:
            return coef, u
        if wrong > WRONG_SIGNS:
            break
    return None


class Descent:
    """The active-set method, with Newton steps by Cholesky factorization."""

    def __init__(self, problem: Problem, l1: float, l2: float, start: Vector) -> None:
        self.problem, self.l1, self.l2 = problem, l1, l2
        self.coef, self.signs = start.copy(), np.sign(start)

    def run(self) -> Vector:
        """Descend to the optimum, and return it."""
        if self.l2:
            self.admit()  # usually saves a Newton step
        for _ in range(1000 + 20 * min(self.problem.shape)):  # only rounding could use these up
            active = self.signs.nonzero()[0]
            if active.size:
                coef, step = self.coef[active], self.newton_step(active)
                crossing = self.signs[active] * (coef + step) < 0
                if crossing.any():
                    shares = -coef[crossing] / step[crossing]
                    self.move(active, shares.min() * step)
                    dropped = active[crossing][shares == shares.min()]
                    self.coef[dropped] = self.signs[dropped] = 0
                    continue
                self.move(active, step)
            if not self.admit():
                break
        return self.coef

    def admit(self) -> bool:
        """Give signs to the inactive columns that most exceed the bound, and say if any did."""
        correlations = self.correlations()
        excess = np.abs(correlations) - self.l1 / 2 * (1 + MARGIN)
        entering = ((excess > 0) & (self.signs == 0)).nonzero()[0]
        # Without a ridge term, several columns at once could be dependent.
        room = max(10, int(np.count_nonzero(self.signs)) // 2) if self.l2 else 1
        if len(entering) > room:
            entering = entering[np.argsort(-excess[entering], kind="stable")[:room]]
        self.signs[entering] = np.sign(correlations[entering])
        return len(entering) > 0

    def correlations(self) -> Vector:
        """Return Zᵀ(y − Zθ)."""
        return self.problem.correlations(self.coef)

    def move(self, active: Indices, step: Vector) -> None:
        """Add `step` to the active coefficients."""
        self.coef[active] += step

    def newton_step(self, active: Indices) -> Vector:
        """Step to the solution of (AᵀA + l2·I)·θ = Aᵀy − (l1/2)·signs, for the active columns A."""
        right = self.problem.zy[active] - self.l1 / 2 * self.signs[active]
        if self.problem.gram is not None:
            block = self.problem.gram.take(active, axis=0).take(active, axis=1)
            target = _solve(block, self.l2, right)
        elif len(active) <= self.problem.shape[0]:
            A = self.problem.data()[0][:, active]
            target = _solve(A.T @ A, self.l2, right)
        else:  # the push-through identity gives the same from an n×n system
            A = self.problem.data()[0][:, active]
            target = (right - _solve(A @ A.T, self.l2, A @ right) @ A) / self.l2
        return target - self.coef[active]


class CarefulDescent(Descent):
    """The active-set method, with Newton steps by QR factorization, and its own duality gap.

    It updates the residual by each step, and never recomputes it from θ. Rounding θ would disturb
    the correlations far more than it disturbs the fit, so this residual is the better dual point.
    """

    def __init__(self, problem: Problem, l1: float, l2: float, start: Vector) -> None:
        super().__init__(problem, l1, l2, start)
        self.Z, self.y = problem.compressed
        self.residual = self.y - self.Z @ start

    def noise(self) -> Vector:
        """Bound the change in each correlation from changing Z in its last digits."""
        square = self.residual @ self.residual + self.l2 * (self.coef @ self.coef)
        return 4 * EPS * square**0.5 * np.hypot(self.problem.norms, self.l2**0.5)

    def correlations(self) -> Vector:
        """Return Zᵀr − l2·θ, but forgive any part of its distance from optimal that is noise."""
        actual = self.residual @ self.Z - self.l2 * self.coef
        bound, noise = self.l1 / 2, self.noise()
        optimal = np.where(self.signs, bound * self.signs, actual.clip(-bound, bound))
        error = actual - optimal
        return optimal + (error - error.clip(-noise, noise))

    def move(self, active: Indices, step: Vector) -> None:
        """Add `step` to the active coefficients, and update the residual."""
        self.coef[active] += step
        self.residual -= self.Z[:, active] @ step

    def newton_step(self, active: Indices) -> Vector:
        """Solve for the step, not the new θ, so that a repeat refines it."""
        A = self.Z[:, active]
        pull = self.l1 / 2 * self.signs[active] + self.l2 * self.coef[active]
        return _solve_by_qr(A, self.l2, self.residual @ A - pull)

    def gap(self) -> float:
        """Bound the relative duality gap, counting all that rounding could add to it."""
        coef = self.coef
        rss = self.residual @ self.residual + self.l2 * (coef @ coef)
        gap = relative_gaps(coef, self.correlations(), rss, np.asarray(self.l1))
        drift = np.linalg.norm(self.y - self.Z @ coef - self.residual)
        drift += self.problem.residual_errors(coef)
        doubt = drift**2 + 2 * np.abs(coef) @ self.noise()
        return float(gap + doubt / max(rss + self.l1 * np.abs(coef).sum(), TINY))


def _solve(square: Matrix, l2: float, right: Vector) -> Vector:
    """Solve (square + l2·I)·x = right, overwriting `square`."""
    square.flat[:: len(square) + 1] += l2
    _, solution, failed = dposv(square.T, right, lower=True, overwrite_a=True)
    if failed:
        raise np.linalg.LinAlgError("The active columns are too nearly dependent.")
    return solution


def _solve_by_qr(A: Matrix, l2: float, right: Vector) -> Vector:
    """Solve (AᵀA + l2·I)·x = right without forming AᵀA."""
    n, k = A.shape
    if k > max(2 * n, 300) and l2:
        # Avoid a large k×k matrix.
        # Within the row space of A the system is n×n, and outside it only l2 acts.
        Q, R = np.linalg.qr(A.T)
        outside = right - Q @ (right @ Q)
        outside -= Q @ (outside @ Q)
        return Q @ _solve_by_qr(R.T, l2, right @ Q) + outside / l2
    # With a ridge the size of rounding, dependent columns give a long step, not a division by 0.
    # It runs along their dependence until a coefficient reaches 0, which is the right move.
    ridge = np.hypot(l2**0.5, 4 * EPS * np.linalg.norm(A, axis=0))
    triangle = dgeqrf(np.vstack([A, np.diag(ridge)]), lwork=32 * k)[0][:k]
    return dpotrs(triangle, right)[0]
