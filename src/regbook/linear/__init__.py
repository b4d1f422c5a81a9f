"""Linear fits and their results. Import their names from `regbook` itself.

- `least_squares`: ordinary, weighted and generalized least squares.
- `ridge`: the ridge path, and its K-fold cross-validation.
- `leave_one_out`: ridge's leave-one-out errors, without refitting.
- `lasso`: the same as `ridge`, for the lasso and the elastic net.
- `paths`: the result of fitting at each λ.
- `tuning`: the result of choosing λ by cross-validation.
"""
