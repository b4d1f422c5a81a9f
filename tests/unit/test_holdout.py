import numpy as np
import pandas as pd
import pytest

from regbook.holdout import block_mean, resample_blocks, split_rows

ROWS = np.arange(60)


def sides(split):
    return [(split.rest, split.test), *split.folds]


@pytest.mark.parametrize("seed", range(5))
def test_equal_rows_are_counted_but_not_merged_and_each_row_is_held_out_once(seed):
    x = ROWS % 20 * np.where(ROWS == 20, -1.0, 1.0)  # Row 20 is −0.0.
    split = split_rows(x, x, seed=seed)
    assert (split.repeats, len(split.test)) == (40, 12)
    assert list(split.blocks) == list(ROWS)
    assert sorted(np.concatenate([held for _, held in sides(split)])) == list(ROWS)
    assert all(sorted([*train, *held]) == list(split.rest) for train, held in split.folds)


def test_groups_stay_together_and_equal_rows_do_not_join_them():
    groups = np.array([f"g{row // 3}" for row in ROWS])
    split = split_rows(ROWS % 2, ROWS % 2, groups=groups)
    assert list(split.blocks) == list(ROWS // 3)
    assert all(set(groups[train]).isdisjoint(groups[held]) for train, held in sides(split))


def test_copies_stay_together_when_they_are_given_one_group():
    table = pd.DataFrame({"x": ROWS % 20, "y": ROWS % 10})
    split = split_rows(table[["x"]], table.y, groups=table.groupby(list(table)).ngroup())
    assert all(set(table.x[train]).isdisjoint(table.x[held]) for train, held in sides(split))


def test_dates_in_text_are_refused_and_the_advised_repair_keeps_their_order():
    text = pd.Series(pd.date_range("2020-01-01", periods=60).strftime("%d/%m/%Y"))
    with pytest.raises(ValueError, match=r'to_datetime.*format="%d/%m/%Y"'):
        split_rows(ROWS, ROWS, times=text)
    split = split_rows(ROWS, ROWS, times=pd.to_datetime(text, format="%d/%m/%Y"))
    assert list(split.test) == list(ROWS[48:])


@pytest.mark.parametrize("zone", [None, "UTC"])
def test_no_fit_sees_the_future_or_the_present(zone):
    days = np.random.default_rng(0).permutation(ROWS // 2)
    split = split_rows(
        ROWS, ROWS, times=pd.Series(pd.to_datetime(days, unit="D").tz_localize(zone))
    )
    assert set(days[split.test]) == set(range(24, 30))
    for train, held in sides(split):
        assert set(train) == set(np.flatnonzero(days < days[held].min()))
    assert list(split.blocks[split.test] - split.blocks[split.test[0]]) == list(ROWS[:12] // 4)
    assert set(split.blocks[split.test]).isdisjoint(split.blocks[split.rest])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"groups": ROWS, "times": ROWS}, "one of them"),
        ({"groups": ROWS % 3}, "number of groups is 3"),
        ({"groups": [1, 2]}, "each of 60 rows"),
        ({"groups": [None, *ROWS[1:]]}, "missing label at row 0"),
        ({"times": ROWS % 3}, "distinct times is 3"),
        ({"times": ROWS % 10, "k": 8}, "fewer than 8 folds"),
        ({"times": ROWS.astype(str)}, "to_datetime"),
        ({"times": pd.to_datetime([None, *ROWS[1:]], unit="D")}, "missing value at row 0"),
    ],
)
def test_a_split_that_cannot_be_made_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        split_rows(ROWS, ROWS, **options)


def test_the_standard_error_counts_blocks():
    values = np.random.default_rng(0).normal(size=60)
    usual = values.std(ddof=1) / np.sqrt(60)
    assert block_mean(values, ROWS).se == pytest.approx(usual)
    copied = block_mean(np.tile(values, 4), np.tile(ROWS, 4))
    assert (copied.se, copied.dof) == (pytest.approx(usual), 59)
    with pytest.raises(ValueError, match="one block"):
        block_mean([1, 2], [0, 0])


def test_the_standard_error_matches_the_spread_of_means_of_unequal_dependent_blocks():
    rng = np.random.default_rng(0)
    blocks = np.repeat(ROWS, 1 + ROWS % 7)
    draws = rng.normal(size=(1000, 60))[:, blocks] + rng.normal(size=(1000, len(blocks)))
    typical = np.mean([block_mean(values, blocks).se for values in draws])
    assert typical == pytest.approx(draws.mean(axis=1).std(), rel=0.1)


def test_a_replica_is_made_of_whole_blocks():
    counts = np.bincount(resample_blocks(ROWS % 20, seed=0), minlength=60).reshape(3, 20)
    assert (counts == counts[0]).all()
    assert (counts[0].sum(), counts.min()) == (20, 0)


def test_two_replicas_differ_unless_they_share_a_seed():
    assert list(resample_blocks(ROWS)) != list(resample_blocks(ROWS))
    assert list(resample_blocks(ROWS, seed=1)) == list(resample_blocks(ROWS, seed=1))


@pytest.mark.parametrize("call", [resample_blocks, lambda blocks: block_mean(range(4), blocks)])
@pytest.mark.parametrize(
    "blocks",
    [
        [0, 1, np.nan, np.nan],
        ["a", "b", np.nan, "b"],
        ["a", "b", None, None],
        pd.array([0, 1, None, 1], dtype="Int64"),
        np.array([0, 1, "NaT", 1], dtype="datetime64[ns]"),
        np.ma.masked_equal([0, 1, 2, 1], 2),
    ],
)
def test_a_row_with_no_block_is_refused(call, blocks):
    with pytest.raises(ValueError, match="blocks has a missing label at row 2"):
        call(blocks)
