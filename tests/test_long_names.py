import pytest

from assess_core.wording import listed, quoted, shortened


def test_names_with_commas_are_parted_by_semicolons():
    assert listed(["Tree, 4 leaves", "Tree, 8 leaves", "LDA"]) == "Tree, 4 leaves; Tree, 8 leaves; and LDA"
    assert listed(["LDA", "Tree, 4 leaves"], last="or") == "LDA; or Tree, 4 leaves"


def test_commas_that_cannot_mislead_leave_a_list_alone():
    assert listed(["1,000 rows", "Tree (4, deep)", "LDA"]) == "1,000 rows, Tree (4, deep) and LDA"
    assert quoted(["a, b", "c"]) == "'a, b' and 'c'"


@pytest.mark.parametrize("most", [22, 26, 40])
def test_shortened_names_stay_distinct(most):
    names = [
        f"Gradient boosting on all columns, depth {depth}, learning rate {rate}, tuned by cross-validation"
        for depth in (3, 5)
        for rate in (0.1, 0.3)
    ]
    short = {shortened(name, most, among=names) for name in names}
    assert len(short) == len(names)
    assert all(len(name) <= most and name.startswith("Gradien") for name in short)
