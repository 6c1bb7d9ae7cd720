"""Further tests: between two models, and against no signal."""

from functools import partial

import pandas as pd

from assess_core.analyses.blocks import Blocks, Download, Figure, ResultTable, Study, Text, analysis
from assess_core.analyses.comparison.charts import permutation_chart
from assess_core.analyses.obstacles import needs_a_figure
from assess_core.assessment import Assessment
from assess_core.engine.runtime import Runtime
from assess_core.inference.paired_tests import mcnemar_obstacle
from assess_core.inference.permutation import PermutationTest
from assess_core.memory import remembered
from assess_core.study.decisions import Judging


def _needs_two_models_on_one_test_set(study: Study) -> str | None:
    if len(study.verdict.standings) < 2:
        return "A paired test needs two models with a figure."
    return mcnemar_obstacle(study.result.plan)


@analysis(
    "Paired tests", _needs_two_models_on_one_test_set, reported_if=lambda study: study.shows_every_model
)
def paired_tests(study: Study) -> Blocks:
    yield Text("McNemar's test counts the rows that only one of two models classifies correctly.")
    yield ResultTable("mcnemar", "McNemar's test", study.result.mcnemar(threshold=study.judging.threshold))


@analysis("Permutation test against no signal", needs_a_figure, on_request=True)
def permutation_test(study: Study, *, n_permutations: int = 199) -> Blocks:
    test = shuffled(study, n_permutations)
    yield Text(test.text)
    yield Figure("permutation_test", "The best figure on shuffled outcomes", partial(permutation_chart, test))
    figures = {"model": [test.model], "observed": test.observed, "p_value": test.p_value}
    yield Download("permutation_test", "Permutation test", pd.DataFrame(figures))


def shuffled(study: Study, n_permutations: int) -> PermutationTest:
    return _shuffled(study.result, Judging(**study.judging.options), n_permutations, runtime=study.runtime)


@remembered(2)
def _shuffled(
    result: Assessment, judging: Judging, count: int, *, runtime: Runtime | None
) -> PermutationTest:
    return result.permutation_test(n_permutations=count, runtime=runtime, **judging.options)
