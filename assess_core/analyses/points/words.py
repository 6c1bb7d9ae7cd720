"""The points card: its bands, its risks, and what its simplicity costs."""

import pandas as pd

from assess_core.analyses.blocks import Blocks, ResultTable, Study, Text, analysis, note
from assess_core.analyses.obstacles import needs_a_model
from assess_core.analyses.points.card import bands_table, card_of, risks_table, usual_totals
from assess_core.assessment import Assessment
from assess_core.engine.runtime import Runtime
from assess_core.memory import remembered
from assess_core.models.candidates import Model
from assess_core.outcomes import Prediction
from assess_core.wording import counted, percent, unused, with_interval


def _needs_columns(study: Study) -> str | None:
    return None if study.data.predictors else "A points card needs predictors, and the table has none."


@analysis("Points card", needs_a_model, _needs_columns, needs=Prediction.RISK, on_request=True)
def points(study: Study) -> Blocks:
    carded = with_a_card(study)
    yield Text(what_it_costs(carded), "answer")
    yield from card_blocks(carded)


def with_a_card(study: Study) -> Study:
    """The study with a card as its model. If the run has none, one is assessed on the same splits."""
    cards = [model.name for model in study.result.plan.models if model.traits.has_points]
    if cards:
        return study.of_model(study.model if study.model in cards else cards[0])
    result = _with_a_card(study.result, runtime=study.runtime)
    decisions = study.decisions | {"model": result.names[-1], "threshold": None}
    return type(study)(result, decisions, source=study.source, runtime=study.runtime)


@remembered(1)
def _with_a_card(result: Assessment, *, runtime: Runtime | None) -> Assessment:
    return result.add([Model("points", name=unused("points", result.names))], runtime=runtime)


def what_it_costs(study: Study) -> str:
    evidence, name = study.evidence, study.model
    own = with_interval(*evidence.estimates[name].interval(study.level), level=study.level)
    opening = f"The card's held-out {evidence.metric.noun} is {own}"
    if (best := study.verdict.best) in (None, name):
        return f"{opening}, and no other model did better."
    gap = evidence.between(str(best), name).interval(study.level).times(evidence.metric.sign)
    return f"{opening}. Its simplicity costs {with_interval(*gap, level=study.level)} against {best}."


def card_blocks(study: Study) -> Blocks:
    """For a study whose model is a card."""
    bands, risks = bands_table(study.final), risks_table(study.final)
    written = bands[["predictor", "band", "points"]].astype("str").rename(columns=str.capitalize)
    written["Predictor"] = written["Predictor"].mask(written["Predictor"].duplicated(), "")
    yield Text(how_to_use(study))
    yield ResultTable("points", "Points", bands, written)
    yield ResultTable("risks", "Risk by total", risks, risk_grid(study), heading="The risk at each total")
    yield note(formula(study))


def how_to_use(study: Study) -> str:
    n_predictors = bands_table(study.final)["predictor"].nunique()
    risk = study.data.target.prediction_name("probability", 1)
    return f"Add up the points of the {counted(n_predictors, 'predictor')}. The total gives the {risk}."


def formula(study: Study) -> str:
    card = card_of(study.final)
    return (
        f"Every {card.doubling} points double the odds, which are even at {card.even_odds_}. For any total, "
        f"the risk is 1 / (1 + 2^(({card.even_odds_} − total) / {card.doubling}))."
    )


def risk_grid(study: Study) -> pd.DataFrame:
    """Tens down and units across, as in a printed table."""
    totals = usual_totals(study.final)
    risks = risks_table(study.final).set_index("total")["risk"]
    cells = risks.map(percent).reindex(totals, fill_value="").to_numpy().reshape(-1, 10)
    grid = pd.DataFrame(cells, columns=[f"+{unit}" for unit in range(10)])
    return pd.concat([pd.Series(map(str, totals[::10]), name="Total"), grid], axis=1)
