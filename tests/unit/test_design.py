"""`design` builds the right matrix, `encode` repeats it, and each cure in a refusal works."""

import dataclasses
import io
import re
import tracemalloc
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from regbook import design, ols

Y = [3.5, 1.5, 4.0, 1.0, 5.5, 9.0, 2.5, 6.0, 5.0, 3.0, 5.25, 8.0]
AWKWARD = ["x", 'it\'s "$5" <b>', "a\\b\n@ {c}", 7]


def with_target(values, label="x"):
    return pd.DataFrame({label: values, "y": Y[: len(values)]})


def refusal(table, target="y", **options):
    with pytest.raises(ValueError, match="The table has") as error:
        design(table, target, **options)
    return str(error.value)


def follow(table, cure=0, **options):
    """Run a line of pandas from the refusal, as a reader would paste it, and return the design."""
    scope = {"table": table.copy()}
    exec(re.findall(r"`(table.*?)`", refusal(table, **options))[cure], scope)
    return design(scope["table"], "y", **options)


def insist(table):
    return follow(table, cure=-1)


def test_indicators_keep_the_rank_and_measure_from_the_baseline():
    table = pd.DataFrame({"kind": list("bacbac"), "big": [True] * 3 + [False] * 3})
    table["y"] = 1 + table["kind"].map({"a": 0, "b": 2, "c": 5}) + 7 * table["big"]
    data = design(table, "y")
    assert data.names == ("kind = b", "kind = c", "big = True")
    assert data.baselines == ("kind = a", "big = False")
    assert_allclose(ols(data.X, data.y).coef, [2, 5, 7])


def test_categories_keep_their_order_and_unused_ones_make_no_column():
    data = design(with_target(pd.Categorical(["hi", "lo"], ["none", "lo", "hi"])), "y")
    assert data.names == ("x = hi",)
    assert_array_equal(data.X, [[1], [0]])


def test_a_column_with_one_level_is_kept():
    data = design(with_target(["a"] * 3), "y")
    assert (data.names, data.baselines, data.X.tolist()) == (("x = a",), (), [[1]] * 3)


@pytest.mark.parametrize("dtype", ["Int64", "UInt8", "Float32", "boolean", object, "Sparse[int]"])
def test_other_types_of_number_just_work(dtype):
    data = design(pd.DataFrame({"x": [1, 0, 1], "y": [0, 1, 1]}).astype(dtype), "y")
    assert data.X.dtype == data.y.dtype == np.float64
    assert (data.X.tolist(), data.y.tolist()) == ([[1], [0], [1]], [0, 1, 1])


def test_decimals_are_numbers():
    assert design(with_target([Decimal("1.5"), Decimal(2)]), "y").X.tolist() == [[1.5], [2]]


def test_the_result_is_frozen_and_shares_nothing_with_the_table():
    table = with_target([1.0, 2.0])
    data = design(table, "y")
    data.X[:] = data.y[:] = 0
    assert table.equals(with_target([1.0, 2.0]))
    with pytest.raises(dataclasses.FrozenInstanceError):
        data.names = ()


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ([1.5, None, 2, None], "2 missing values (first in row 1)"),
        (pd.array([1, None, 2], "Int64"), "1 missing value"),
        (pd.array([True, None, False], "boolean"), "1 missing value"),
        (pd.array(["b", None, "a"], "string"), "1 missing value"),
        ([1, np.inf, -np.inf, 2], "infinite value (first inf in row 1)"),
        (["1", "2.5"], "numbers as text"),
        ([1, "2.5"], "numbers as text"),
        (["7", "1,5", "-2,25"], "numbers as text (first '1,5' in row 1)"),
        (["1 200", "3\u202f000", "4'000"], "numbers as text"),
        (["$1,200.50", "-$3", "($4)"], "numbers as text"),
        (["50 m2", "72 m2"], "numbers as text"),
        (["2 kg", "500 g", "3 kg"], "in one unit"),
        (["130.0", "?", "95.0", "?"], "text in 2 of its rows (first '?' in row 1)"),
        (["1970-01-03", "1970-02-01"], "dates"),
        (["Jan 3, 1970", "1 February 1970"], "dates"),
        (["2020-01", "2020-02"], "dates"),
        ([19700103, 19700201], "dates"),
        (pd.to_datetime(["1970-01-03", "1970-02-01"], utc=True), "dates"),
        (pd.to_datetime(["1970-01-03", "1970-02-01"]).date, "dates"),
        (pd.period_range("1970-01", periods=2, freq="M"), "dates"),
        (pd.to_timedelta(["12h", "48h"]), "times"),
        (["09:30", "1:15 PM"], "times"),
        ([3 + 4j, 1j], "neither real numbers nor text"),
        ([[1], [2]], "neither real numbers nor text"),
        (["a", "?", "b", "a"], "mark gaps"),
        (["Male", "male ", "female", "Male"], "several ways"),
    ],
)
def test_a_bad_column_is_named_with_its_cause(values, cause):
    table = with_target(values)
    message = refusal(table)
    assert "'x'" in message
    assert cause in message
    if "If these are categories" in message:
        assert all(name.startswith("x = ") for name in insist(table).names)


@pytest.mark.parametrize("label", AWKWARD)
def test_the_cures_run_whatever_the_name(label):
    table = with_target(list("abcdef"), label).assign(z=0.5)
    assert (follow(table).names, insist(table).X.shape) == (("z",), (6, 6))


def test_a_code_for_a_missing_value_may_be_real():
    assert insist(with_target([1.5, -999, 3])).X[:, 0].tolist() == [2.5, -998, 4]
    assert design(with_target([-800, -999, 3]), "y").X.min() == -999


def test_incomplete_rows_are_dropped_only_on_request():
    table = pd.DataFrame({"League": list("ANXN"), "y": [475, 480, None, 500]}, index=[7, 5, 3, 1])
    assert re.search("'y' has 1 missing value .* 3 complete .*drop_incomplete=True", refusal(table))
    data = design(table, "y", drop_incomplete=True)
    assert (data.rows.tolist(), data.y.tolist()) == ([0, 1, 3], [475, 480, 500])
    assert data.names == ("League = N",)


@pytest.mark.parametrize("drop_incomplete", [False, True])
def test_a_mostly_empty_column_goes_and_the_rows_stay(drop_incomplete):
    table = with_target([0.5] * 12).assign(notes=["late"] * 2 + [None] * 10)
    assert len(follow(table, drop_incomplete=drop_incomplete).y) == 12


@pytest.mark.parametrize("label", ["id", "n"])
def test_a_gap_does_not_hide_an_identifier(label):
    table = with_target([*range(1, 12), None], label).assign(z=0.5)
    assert follow(table, drop_incomplete=True).names == ("z",)


def test_a_counter_with_a_gap_can_be_a_quantity():
    table = with_target([*range(1990, 2001), None], "year")
    assert follow(table, cure=-1, drop_incomplete=True).X[:, 0].tolist() == [*range(1990, 2001)]


@pytest.mark.parametrize("label", ["PatientID", "site_id", "id"])
@pytest.mark.parametrize("dtype", [int, float])
def test_a_column_named_like_an_identifier_is_dropped_or_renamed(label, dtype):
    table = with_target(np.array([512, 77, 9001], dtype), label).assign(z=0.5)
    assert follow(table).names == ("z",)
    assert design(table.rename(columns={label: "size"}), "y").names == ("size", "z")


@pytest.mark.parametrize(
    "levels",
    [
        ["A1", "B2"],
        ["18-25", "26-35"],
        ["May", "June"],
        ["+", "-"],
        ["1. Rented", "2. Owned", "3. Shared"],
        ["1. <=Good", "2. >=Very Good"],
        ["None", "NA", "EU"],
    ],
)
def test_categories_that_resemble_numbers_dates_or_gaps_pass(levels):
    assert design(with_target(levels * 3), "y").X.shape == (3 * len(levels), len(levels) - 1)


@pytest.mark.parametrize(
    ("label", "values", "width"),
    [
        ("name", [f"car {j}" for j in range(12)], 11),
        ("n", range(1, 13), 1),
        ("n", [1, 2, 4, 5, 6, 7, 9, 10, 11, 12, 13, 15], 1),
        ("n", 100 + np.random.default_rng(0).permutation(12), 1),
    ],
)
def test_an_identifier_is_dropped_or_kept_on_request(label, values, width):
    table = with_target(values, label).assign(z=0.5)
    assert repr(label) in refusal(table)
    assert follow(table).names == ("z",)
    assert insist(table).X.shape[1] == width + 1


def test_names_that_only_end_in_id_pass():
    assert design(with_target([3, 1, 7], "acid"), "y").names == ("acid",)


@pytest.mark.parametrize("label", ["Unnamed: 0", "z.1"])
def test_a_column_that_pandas_had_to_name(label):
    assert follow(with_target([1.0, 5.0, 2.0], label).assign(z=0.5)).names == ("z",)


@pytest.mark.parametrize("dtype", ["str", "category"])
def test_a_text_target(dtype):
    table = pd.DataFrame({"x": [1.0, 2, 3], "y": pd.Series(["yes", "no", "yes"], dtype=dtype)})
    assert "target 'y' holds text" in refusal(table)


@pytest.mark.parametrize("typed", ["salary", "Salery", " Salary"])
def test_a_misspelled_target(typed):
    assert "nearest is 'Salary'" in refusal(pd.DataFrame({"Sales": [1], "Salary": [2]}), typed)


def test_all_problems_come_at_once():
    table = pd.DataFrame(
        {"id": [4, 9, 2], "note": None, "price": ["$1", "$2", "$3"], "y": [1, None, 4]}
    )
    assert refusal(table).startswith("The table has 4 problems")


def test_names_that_pandas_has_moved_along_are_not_just_dropped():
    table = pd.read_csv(io.StringIO("a,y,b\n1,2,3,\n4,5,6,\n"))
    assert re.search("'b' is empty.*moved every name.*read_table", refusal(table))


def test_numbers_may_name_the_features():
    assert design(pd.DataFrame({"400": [1, 2], "410": [4, 3], "y": [5, 7]}), "y").X.shape == (2, 2)
    assert design(pd.DataFrame([[1, 2], [4, 3]]), 1).names == ("0",)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("summary", "label"), [("sum", None), ("sum", "All"), ("mean", "Average")])
def test_totals_are_found_before_any_row_is_dropped(order, summary, label):
    table = with_target([1.5, None, 7, 2, 9, 4, 4, 3]).assign(kind=list("abababab"))
    last = table[["x", "y"]].agg(summary).to_frame().T.assign(kind=label)
    both = pd.concat([table, last], ignore_index=True)[::order]
    assert "totals" in refusal(both, drop_incomplete=True)
    assert sorted(follow(both, drop_incomplete=True).y) == sorted(table.dropna()["y"])
    assert len(design(both.fillna(1).iloc[[1, 0, 8, *range(2, 8)]], "y").y) == 9


def test_a_large_design_is_refused_before_it_is_built():
    table = pd.DataFrame({"code": pd.Categorical(range(20_000)), "x": 0.5, "y": 1.0})
    tracemalloc.start()
    with pytest.raises(ValueError, match="'code' alone makes 19,999"):
        design(table, "y")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 50e6


def test_the_limit_on_size_can_be_moved():
    table = with_target([0.5] * 12)
    with pytest.raises(ValueError, match="limit is 11"):
        design(table, "y", max_entries=11)
    assert design(table, "y", max_entries=12).X.size == 12


@pytest.mark.parametrize(
    ("table", "target", "message"),
    [
        ("file.csv", "y", "Give a pandas table"),
        (with_target([1, 2]), ["y"], "one column's name"),
        (with_target([]), "y", "empty"),
        (pd.DataFrame({"y": [1, 2]}), "y", "one column"),
        (pd.read_csv(io.StringIO("x;y\n1;2\n")), "y", "'x;y'.*semicolons.*read_table"),
        (pd.DataFrame([[1, 2, 3]], columns=["x", "x", "y"]), "y", "more than one column named 'x'"),
        (pd.DataFrame({("a", "x"): [1], ("a", "y"): [2]}), "y", "several levels"),
        (with_target([1, 2]).assign(y=None), "y", "'y' is empty"),
    ],
)
def test_what_is_no_table_or_no_target(table, target, message):
    with pytest.raises(ValueError, match=message):
        design(table, target)


FLATS = pd.DataFrame(
    {
        "city": list("ABCABC"),
        "area": [30.5, 45, 60, 25, 80, 52],
        "lift": [True, False] * 3,
        "floor": pd.Categorical([3, 1, 2, 2, 3, 1], [3, 2, 1]),
        "y": Y[:6],
    }
)


@pytest.mark.parametrize("rows", [[0], [1, 2], [5, 3, 3], range(6)])
def test_new_rows_take_the_training_layout_by_name(rows):
    data = design(FLATS, "y")
    new = FLATS.iloc[rows, ::-1].drop(columns="y").astype({"floor": float}).assign(id=7)
    assert_array_equal(data.encode(new), data.X[rows])


@pytest.mark.parametrize(
    ("new", "message"),
    [
        (FLATS.assign(city=list("BCDBCD")), "'city' has an unseen level.*'D' in row 2"),
        (FLATS.assign(floor=4), "'floor' has an unseen level"),
        (FLATS.rename(columns={"area": "Area"}), "'area' is not among.*nearest is 'Area'"),
        (FLATS.assign(city=None), "'city' has 6 missing values"),
        (FLATS.assign(area=np.nan), "'area' has 6 missing values"),
        (FLATS.assign(area=np.inf), "'area' has an infinite value"),
        (FLATS.assign(area=-999), "'area' has -999"),
        (FLATS.assign(area="big"), "'area' must hold numbers.*'big'"),
        (FLATS.to_numpy(), "Give a pandas table"),
    ],
)
def test_new_rows_that_do_not_fit_are_named(new, message):
    with pytest.raises(ValueError, match=message):
        design(FLATS, "y").encode(new)


def test_a_low_value_that_the_design_knew_is_no_code_for_a_gap():
    data = design(with_target([-800, -999, 3]), "y")
    assert data.encode(pd.DataFrame({"x": [-999]})).tolist() == [[-999]]
