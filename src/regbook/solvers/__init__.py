"""The numerical machinery behind the public functions, in the order in which to read it.

Shared:

- `rounding`: the limits of floating point, and accurate centering.
- `problem`: center and scale a training set, and form its cross-products.
- `splits`: the same for each fold, sharing the work among folds.
- `search`: default grids of λ, and the choice from one.

Least squares:

- `rank`: find the independent columns, and the answer of least norm.
- `estimate`: solve by QR, using `noise` for weights and `precise` for extra digits.

Ridge:

- `spectrum`: the singular value decomposition that serves every penalty.
- `leverage`: leave-one-out errors from that one decomposition.

The lasso and the elastic net:

- `duality`: the gap that certifies a fit.
- `active_basis`: an orthonormal basis of the columns in use, updated one column at a time.
- `homotopy`: follow the lasso's piecewise linear path.
- `active_set`: solve for one penalty, by Newton steps on the nonzero coefficients.
- `certified`: run a fast solver, check each fit, and repair those that fail.

Nothing here checks its input, and nothing here is public.
"""

__all__: list[str] = []
