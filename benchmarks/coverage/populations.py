"""Large public tables that stand for populations. The truth is the refit on rows that were not drawn."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np
import pandas as pd

import assess_core as ac
from assess_core.metrics.sample import Sample
from assess_core.outcomes import Outcome
from assess_core.study.final_model import fit_final
from benchmarks import public
from benchmarks.coverage.study import ONE_CORE, seed_from

SAMPLE_ROWS, NEW_ROWS = 400, 15_000
SIX = ("lda", "logistic", "ridge", "tree", "knn", "naive_bayes")
FLEXIBLE = {"boosting": {"max_iter": 40, "learning_rate": 0.1}, "forest": {"n_estimators": 25}}


@dataclass(frozen=True)
class Population:
    name: str
    table: str
    outcome: Callable[[pd.DataFrame], pd.Series] = field(repr=False)
    predictors: str
    models: tuple[str, ...]
    group: str | None = None


TUNING = (
    Population(
        "crash",
        "DAAG/nassCDS",
        lambda rows: (rows["injSeverity"] >= 3).astype(float).where(rows["injSeverity"] <= 4),
        "dvcat airbag seatbelt frontal sex ageOFocc yearVeh occRole",
        SIX,
    ),
    Population(
        "diamonds",
        "ggplot2/diamonds",
        lambda rows: rows["cut"] == "Premium",
        "carat color clarity depth table price x y z",
        SIX,
    ),
    Population(
        "fertility",
        "AER/Fertility2",
        lambda rows: rows["morekids"] == "yes",
        "gender1 gender2 age afam hispanic other work",
        SIX,
    ),
    Population(
        "earnings",
        "AER/CPSSW8",
        lambda rows: rows["earnings"],
        "gender age region education",
        ("linear", "ridge", "tree", "knn", "boosting"),
    ),
    Population(
        "marriage",
        "stevedata/gss_wages",
        lambda rows: rows["maritalcat"].where(rows["maritalcat"] != "Separated"),
        "year age childs gender educcat",
        ("lda", "ridge", "tree", "knn"),
    ),
    Population(
        "doctors",
        "COUNT/rwm5yr",
        lambda rows: rows["docvis"] > 0,
        "year age outwork female married kids hhninc educ self",
        ("logistic", "ridge", "tree", "knn", "boosting"),
        group="id",
    ),
)
CONFIRMING = (
    Population(
        "smokers",
        "AER/SmokeBan",
        lambda rows: rows["smoker"] == "yes",
        "ban age education afam hispanic gender",
        ("logistic", "ridge", "tree", "forest", "boosting"),
    ),
    Population(
        "insurance",
        "AER/HealthInsurance",
        lambda rows: rows["insurance"] == "no",
        "health age limit gender married selfemp family region ethnicity education",
        SIX,
    ),
    Population(
        "computers",
        "Ecdat/Computers",
        lambda rows: rows["price"],
        "speed hd ram screen cd multi premium ads trend",
        ("linear", "ridge", "tree", "knn", "boosting"),
    ),
    Population(
        "homes",
        "openintro/loans_full_schema",
        lambda rows: rows["homeownership"],
        "emp_length annual_income debt_to_income total_credit_lines num_open_cc_accounts loan_amount",
        ("lda", "ridge", "tree", "knn"),
    ),
    Population(
        "schools",
        "mlmRev/Chem97",
        lambda rows: rows["score"] + 0.5,
        "gender age gcsescore",
        ("linear", "ridge", "tree", "knn", "boosting"),
        group="school",
    ),
)
POPULATIONS = {each.name: each for each in (*TUNING, *CONFIRMING)}


@cache
def _rows_of(name: str) -> pd.DataFrame:
    population = POPULATIONS[name]
    rows = public.load(population.table)
    group = rows[population.group] if population.group else rows.index
    table = rows[population.predictors.split()].assign(outcome=population.outcome(rows), group=group)
    return table.dropna(subset="outcome").reset_index(drop=True)


def sample(name: str, rng: np.random.Generator) -> tuple[ac.Dataset, pd.DataFrame, Outcome]:
    """Whole groups that make up about 400 rows; then new rows, and their coded outcomes."""
    population, rows = POPULATIONS[name], _rows_of(name)
    groups = pd.factorize(rows["group"])[0]
    places = rng.permutation(groups.max() + 1)[groups]
    is_drawn = places <= np.sort(places)[SAMPLE_ROWS - 1]
    new = rows[~is_drawn].iloc[np.argsort(places[~is_drawn], kind="stable")[:NEW_ROWS]]
    roles = {"group": "group"} if population.group else {"exclude": ["group"]}
    is_binary = rows["outcome"].nunique() == 2
    data = ac.Dataset(
        rows[is_drawn], "outcome", 1 if is_binary else None, keep=population.predictors.split(), **roles
    )
    return data, new, replace(data.target, values=data.outcomes_in(new["outcome"]))


def draw(name: str, rng: np.random.Generator) -> tuple[ac.Assessment, pd.Series]:
    """The default scheme on a sample, and each model's true figure."""
    data, new, observed = sample(name, rng)
    models = [ac.Model(key, params=FLEXIBLE.get(key, {})) for key in POPULATIONS[name].models]
    result = ac.assess(data, models, seed=seed_from(rng), runtime=ONE_CORE)
    metric = result.evidence().metric
    truths = {key: metric(Sample(observed, fit_final(result, key).predict(new))) for key in result.names}
    return result, pd.Series(truths)
