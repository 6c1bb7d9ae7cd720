import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import assess_core as ac
from assess_core.resampling import AllRows
from assess_core.resampling.default import recommend
from assess_core.resampling.inner import inner_folds, inner_periods
from tests.simulated import run, two_classes

RANDOM = [
    ac.KFold(4, 2),
    ac.Holdout(),
    ac.RepeatedHoldout(3),
    ac.ThreeWay(3),
    ac.FiveByTwo(),
    ac.Bootstrap(4),
]


def binary(frame, **roles):
    return ac.Dataset(frame, "y", 1, **roles)


def with_events(n_events, n_rows):
    return binary(two_classes(n_rows).assign(y=(np.arange(n_rows) < n_events) * 1), as_is=True)


def assert_apart(labels, *parts):
    sets = [set(labels[part]) for part in parts]
    assert sum(map(len, sets)) == len(set.union(*sets))


@pytest.mark.parametrize("scheme", RANDOM, ids=lambda scheme: scheme.key)
def test_the_seed_fixes_the_splits(scheme):
    data = binary(two_classes())
    assert scheme.split(data, 1).same_as(scheme.split(data, 1))
    assert not scheme.split(data, 1).same_as(scheme.split(data, 2))


@settings(max_examples=15)
@given(st.integers(0, 10_000), st.booleans())
def test_groups_and_copies_never_fall_on_both_sides(seed, grouped):
    rng = np.random.default_rng(seed)
    frame = two_classes(90, seed=seed).assign(original=np.arange(90))
    frame = pd.concat([frame, frame[:12]], ignore_index=True)
    frame = frame.assign(g=rng.integers(45, size=102), t=rng.permutation(102))
    data = binary(frame, exclude=["original", "g"], time="t", group="g" if grouped else None)
    for scheme in [*RANDOM, ac.LeaveOneOut(), ac.ForwardInTime(3, 0.7)]:
        for split in scheme.split(data, seed):
            validation = [split.extra] if isinstance(scheme, ac.ThreeWay) else []
            for column in ["original", "g"][: 1 + grouped]:
                assert_apart(frame[column].to_numpy(), split.train, split.test, *validation)


@pytest.mark.parametrize("grouped", [False, True])
def test_inner_splits_keep_groups_and_rows_drawn_twice_together(grouped):
    frame = two_classes(90).assign(g=np.arange(90) // 3, t=np.arange(90) * 7 % 90)
    data = binary(frame, group="g" if grouped else None, time="t")
    for seed, split in enumerate(ac.Bootstrap(20).split(data, 0)):
        bag = split.train
        folds = inner_folds(bag, data.target, data.units, 5, seed)
        assert sorted(np.concatenate([test for _, test in folds])) == list(range(len(bag)))
        for train, test in [*folds, *inner_periods(bag, data.target, data.times, data.units)]:
            assert_apart(bag // 3 if grouped else bag, train, test)


@given(st.integers(10, 40), st.integers(50, 99), st.integers(2, 10))
def test_folds_test_each_row_once_a_repeat_and_share_out_the_events(n_events, n_rows, n_folds):
    splits = ac.KFold(n_folds, 2).split(with_events(n_events, n_rows), 0)
    assert (np.sort(splits.test.rows.reshape(2, n_rows)) == np.arange(n_rows)).all()
    assert np.ptp(splits.test.sizes) <= 1
    assert np.ptp([(split.test < n_events).sum() for split in splits]) <= 1


def test_shares_are_exact_and_stratified():
    data = with_events(40, 200)
    for split in ac.RepeatedHoldout(3, 0.3).split(data, 0):
        assert (len(split.test), (split.test < 40).sum()) == (60, 12)
    for split in ac.ThreeWay(3, 0.2, 0.3).split(data, 0):
        assert [(part < 40).sum() for part in (split.train, split.extra, split.test)] == [20, 8, 12]


def test_the_bootstrap_leaves_out_about_a_third():
    splits = ac.Bootstrap(200).split(binary(two_classes(200)), 0)
    assert (splits.train_sizes == 200).all()
    assert splits.test.sizes.mean() / 200 == pytest.approx((1 - 1 / 200) ** 200, abs=0.005)


def test_leave_pair_out_takes_each_pair_once_or_an_even_sample():
    data = with_events(6, 21)
    pairs = {tuple(sorted(split.test)) for split in ac.LeavePairOut().split(data, 0)}
    assert pairs == {(event, other) for event in range(6) for other in range(6, 21)}
    sample = ac.LeavePairOut(45).split(data, 0)
    assert sample.notes == ("45 of the 90 possible pairs are used.",)
    assert (np.bincount(sample.test.rows)[6:] == 3).all()


def test_forward_splits_train_on_the_past_alone():
    times = np.random.default_rng(0).integers(30, size=120)
    splits = ac.ForwardInTime(4).split(binary(two_classes().assign(t=times), time="t"), 0)
    assert len(splits) == 4
    for split in splits:
        assert list(split.train) == list(np.flatnonzero(times < times[split.test].min()))
    assert len(splits[0].train) + len(splits.test.rows) == 120


def test_a_test_file_is_tested_whole_when_rows_are_set_aside():
    frame = two_classes(60).astype(float)
    frame.loc[[3, 50], "y"] = np.nan
    data = binary(frame[:40], test=frame[40:])
    assert list(data.rows[ac.TestFile().split(data, 0)[0].test]) == [*range(40, 50), *range(51, 60)]


def test_five_events_get_fewer_folds_and_a_caution():
    result = run(with_events(5, 500), ["lda", "logistic"], ac.KFold(10))
    assert len(result.plan.splits) == 5
    assert "5 folds are used instead of 10: the table has only 5 rows of class '1'" in result.run_notes[0]
    assert "too few to rank models" in result.verdict().text


def test_a_group_that_would_make_a_one_class_fold_is_explained_before_any_fit():
    frame = two_classes(32).assign(g=np.arange(32) // 10, y=[0, 1] * 15 + [0, 0])
    splits = ac.GroupedKFold(4).split(binary(frame, group="g"), 0)
    assert "3 folds are used instead of 4: the table has only 3 groups of class '1'" in splits.notes[-1]


def test_a_doubled_table_is_counted_and_flatters_no_forest():
    frame = two_classes(80, (0.5, 0, 0))
    forest = ac.Model("forest", params={"n_estimators": 15, "min_samples_leaf": 1})
    result = run(binary(pd.concat([frame, frame])), [forest], ac.KFold(4))
    assert "80 rows are copies" in result.run_notes[0]
    assert result.summary().loc["forest", "estimate"] < 0.75


def test_rows_that_repeat_by_nature_get_ordinary_folds():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.choice(list("abc"), (300, 3))).assign(y=np.arange(300) % 2)
    splits = ac.KFold(10).split(binary(frame), 0)
    assert splits.notes == ()
    assert (splits.test.sizes == 30).all()


def test_folds_of_one_row_give_the_rmse_not_the_mae():
    data = ac.Dataset(two_classes(20), "x0")
    folds, rows = (run(data, ["linear"], scheme).summary() for scheme in (ac.KFold(20), ac.LeaveOneOut()))
    assert folds["estimate"].item() == pytest.approx(rows["estimate"].item())


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (lambda: with_events(40, 200), ac.KFold(10, 5)),
        (lambda: with_events(39, 200), ac.KFold(5, 5)),
        (lambda: with_events(3, 200), ac.KFold(3, 5)),
        (lambda: with_events(400, 1001), ac.KFold(10, 3)),
        (lambda: with_events(400, 4001), ac.KFold(10, 1)),
        (lambda: binary(two_classes().assign(g=np.arange(120) // 4), group="g"), ac.GroupedKFold(5, 5)),
        (lambda: binary(two_classes().assign(t=np.arange(120)), time="t"), ac.ForwardInTime()),
        (lambda: binary(two_classes(), test=two_classes(seed=1)), ac.TestFile()),
    ],
)
def test_the_default_follows_from_the_table(data, expected):
    assert recommend(data()).scheme == expected


@pytest.mark.parametrize(
    ("scheme", "n_events", "message"),
    [
        (ac.KFold(), 1, "the table has only 1 row of class '1'"),
        (ac.Holdout(), 1, "cannot be divided into 2 parts"),
        (ac.ThreeWay(), 2, "cannot be divided into 3 parts"),
        (ac.Bootstrap(), 1, "Too few resamples"),
        (ac.LeaveOneOut(), 1, "nothing to learn from"),
        (ac.LeavePairOut(), 1, "nothing to learn from"),
        (ac.KFold(5, 2, shuffle=False), 20, "every repeat would be the same"),
        (ac.KFold(5, shuffle=False, stratify=False), 20, "Stratify the folds"),
        (ac.ThreeWay(1, 0.5, 0.5), 20, "too little to train on"),
        (ac.GroupedKFold(), 20, "group role"),
        (ac.ForwardInTime(), 20, "time role"),
        (ac.TestFile(), 20, "no test file"),
        (AllRows(), 20, "rows that it was fitted to"),
        (ac.Bootstrap(resamples=[range(60)] * 2), 20, "leaves some row out"),
    ],
)
def test_a_scheme_that_cannot_work_says_why(scheme, n_events, message):
    with pytest.raises(ac.InputError, match=message):
        run(with_events(n_events, 60), ["lda"], scheme)


@pytest.mark.parametrize(
    ("scheme", "columns", "roles", "message"),
    [
        (ac.ForwardInTime(), {"t": 1}, {"time": "t"}, "same time"),
        (ac.ForwardInTime(), {"t": range(60), "y": [1] * 9 + [0] * 51}, {"time": "t"}, "later rows lack"),
        (
            ac.ForwardInTime(1),
            {"t": range(60), "g": [0, 1] * 30},
            {"time": "t", "group": "g"},
            "none is left",
        ),
        (ac.LeavePairOut(), {"g": np.arange(60) // 3}, {"group": "g"}, "would part rows of one group"),
        (ac.LeavePairOut(), {"y": np.arange(60) % 3}, {}, "is for an outcome with two classes"),
        (ac.FiveByTwo(), {"g": np.arange(60) // 30}, {"group": "g"}, "only one way"),
    ],
)
def test_roles_that_rule_a_scheme_out_are_named(scheme, columns, roles, message):
    with pytest.raises(ac.InputError, match=message):
        scheme.split(ac.Dataset(two_classes(60).assign(**columns), "y", **roles), 0)


def test_settings_past_their_limits_are_refused():
    with pytest.raises(ac.InputError, match="n_folds must be a whole number from 2"):
        ac.KFold(1)
    with pytest.raises(ac.InputError, match="Use at most 5,000"):
        ac.RepeatedHoldout(10_000).split(with_events(100, 40_000), 0)
