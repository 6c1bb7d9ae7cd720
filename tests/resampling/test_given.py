import numpy as np
import pytest
from sklearn import model_selection as sk

import assess_core as ac
from assess_core.resampling import OwnFolds
from assess_core.resampling.given import Given
from tests.simulated import run, two_classes

DATA = ac.Dataset(two_classes(40), "y", 1)


@pytest.mark.parametrize(
    ("splitter", "layout", "n_repeats"),
    [
        (sk.KFold(4), "folds", 1),
        (sk.RepeatedStratifiedKFold(n_splits=4, n_repeats=3, random_state=0), "folds", 3),
        (sk.ShuffleSplit(5, test_size=0.3, random_state=0), "holdouts", 5),
        (sk.ShuffleSplit(1, test_size=0.3, random_state=0), "single", 1),
        (sk.TimeSeriesSplit(3), "forward", 1),
        (sk.LeaveOneOut(), "rows", 1),
    ],
)
def test_a_splitter_is_followed_and_its_layout_recognised(splitter, layout, n_repeats):
    splits = Given(splitter).split(DATA, 0)
    assert (splits.layout, splits.n_repeats) == (layout, n_repeats)
    for split, (train, test) in zip(splits, splitter.split(DATA.frame, DATA.frame["y"]), strict=True):
        assert (set(split.train), list(split.test)) == (set(train), list(test))


def test_an_unseeded_splitter_takes_the_seed_and_is_left_unchanged():
    splitter = sk.KFold(4, shuffle=True)
    assert Given(splitter).split(DATA, 3).same_as(Given(splitter).split(DATA, 3))
    assert splitter.random_state is None


def test_index_pairs_are_positions_in_the_frame_when_rows_are_set_aside():
    frame = two_classes(40).astype(float).set_axis(range(100, 140))
    frame.iloc[[2, 35], -1] = np.nan
    frame["score"] = frame["x0"].mask(np.isin(np.arange(40), [5, 31]))
    result = run(ac.Dataset(frame, "y", 1), ["lda", ac.Score("score")], [(range(30), range(30, 40))])
    found = result.held_out_predictions("score")
    assert list(found["row"]) == [30, 32, 33, 34, 36, 37, 38, 39]
    assert list(found["predicted"]) == list(frame["score"].iloc[found["row"]])
    assert set(result.data.rows[result.plan.splits[0].train]) == set(range(30)) - {2, 5}


def test_given_splits_that_part_a_group_are_flagged():
    data = ac.Dataset(two_classes(40).assign(g=np.arange(40) % 8), "y", 1, group="g")
    assert "on both sides" in Given([(range(20), range(20, 40))]).split(data, 0).notes[0]
    assert not any("both sides" in note for note in Given(sk.GroupKFold(3)).split(data, 0).notes)


def test_a_one_class_test_part_is_left_out_of_the_mean_not_counted_as_zero():
    tests = [[0, 2, 4], range(6, 20), range(20, 40)]
    result = run(DATA, ["lda"], [(np.setdiff1d(range(40), test), test) for test in tests])
    values = result.per_split("auc")["lda"]
    assert np.isnan(values.iloc[0])
    assert result.summary("auc")["estimate"].item() == pytest.approx(values.iloc[1:].mean())
    assert "A class is absent from 1 test part" in result.run_notes[0]


@pytest.mark.parametrize(
    ("scheme", "message"),
    [
        ([], "list of .train, test. pairs"),
        ([1, 2], "list of .train, test. pairs"),
        ([(range(30), range(25, 40))], "tests on rows that it trains on"),
        ([(range(30), [31, 32, 32])], "tests on a row twice"),
        ([(range(30), [])], "no usable rows on one side"),
        ([(range(30), [40])], "whole numbers from 0 to 39"),
        ([(range(30), [-1])], "whole numbers from 0 to 39"),
        ([([0, 2, 4], [5, 6])], "no row of class '1'"),
        ([([0], [5, 6])], "fewer than two rows"),
        (sk.GroupKFold(), "GroupKFold cannot split these rows"),
        ("kfold", "is not a scheme"),
        (ac.KFold, "is not a scheme"),
    ],
)
def test_bad_splits_are_refused(scheme, message):
    with pytest.raises(ac.InputError, match=message):
        run(DATA, ["lda"], scheme)


def test_a_predefined_split_holds_positions_in_the_frame_when_rows_are_set_aside():
    frame = two_classes(40).astype(float)
    frame.loc[2, "y"] = np.nan
    result = run(ac.Dataset(frame, "y", 1), ["lda"], sk.PredefinedSplit([-1] * 30 + [0] * 10))
    assert list(result.held_out_predictions("lda")["row"]) == list(range(30, 40))


def test_splits_that_all_test_the_same_rows_are_refused():
    with pytest.raises(ac.InputError, match="nearly the same rows"):
        run(DATA, ["lda"], [(range(start, start + 20), range(30, 40)) for start in range(5)])


def test_splits_that_disregard_a_time_or_a_test_file_say_so():
    timed = ac.Dataset(DATA.frame.assign(day=range(40)), "y", 1, time="day")
    assert "later in 'day'" in " ".join(run(timed, ["lda"], ac.KFold(3)).notes())
    assert "later in" not in " ".join(run(timed, ["lda"]).notes())
    tested = ac.Dataset(DATA.frame, "y", 1, test=two_classes(40, seed=1))
    assert "test file is pooled" in " ".join(run(tested, ["lda"], ac.KFold(3)).notes())
    assert "pooled" not in " ".join(run(tested, ["lda"]).notes())


@pytest.mark.parametrize(("repeats", "is_refused"), [((1, 2), True), ((0, 1), True), ((2, 2), False)])
def test_a_files_folds_need_a_case_column_only_with_several_repeats(repeats, is_refused):
    folds = [f"Fold{row // 10 % 2}.Rep{repeats[row // 20]}" for row in range(40)]
    data = ac.Dataset(two_classes(40).assign(fold=folds), "y", 1, fold="fold")
    assert ("names several repeats" in (OwnFolds.obstacle(data) or "")) == is_refused
