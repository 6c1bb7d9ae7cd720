"""Example tables that work offline. docs/examples.md says how each differs from its source."""

from dataclasses import dataclass
from importlib.resources import files

import pandas as pd

from assess_core.data.arguments import Roles
from assess_core.data.dataset import Dataset
from assess_core.data.mends import Mend
from assess_core.errors import InputError
from assess_core.examples.direct_mail import simulate_direct_mail
from assess_core.examples.motor import simulate_motor
from assess_core.wording import unknown

_SIMULATIONS = {"direct_mail": simulate_direct_mail, "motor": simulate_motor}


@dataclass(frozen=True, kw_only=True)
class Example:
    """A table with its question and its credit.

    `positive` is the event class of a two-class outcome, and `scores` names the columns that are
    existing scores, to be assessed as they stand. `source` is a URL, empty for simulated data.
    """

    key: str
    title: str
    description: str
    outcome: str
    positive: str | None = None
    scores: tuple[str, ...] = ()
    group: str | None = None
    horizon: tuple[Mend, ...] = ()
    exposure: str | None = None
    cases: str
    credit: str
    source: str
    licence: str

    @property
    def roles(self) -> Roles:
        return Roles(
            self.outcome,
            self.positive,
            self.scores,
            group=self.group,
            mends=self.horizon,
            exposure=self.exposure,
        )

    def load(self) -> pd.DataFrame:
        """Return a fresh copy of the table, with the outcome in the last column."""
        if self.key in _SIMULATIONS:
            return _SIMULATIONS[self.key]()
        with files(__name__).joinpath(f"{self.key}.csv").open("rb") as file:
            return pd.read_csv(file)


EXAMPLES: dict[str, Example] = {
    example.key: example
    for example in (
        Example(
            key="credit",
            cases="loans",
            title="German credit",
            description="Which of 1,000 bank loans, sampled so that 30% are bad, were not repaid as agreed?",
            outcome="credit_risk",
            positive="bad",
            credit="Hofmann (1994), labels corrected by Grömping (2019); UCI Machine Learning Repository",
            source="https://doi.org/10.24432/C5NC77",
            licence="CC BY 4.0",
        ),
        Example(
            key="heart",
            cases="patients",
            title="Heart disease",
            description="Which of 303 Cleveland Clinic patients sent for angiography have coronary disease?",
            outcome="disease",
            positive="yes",
            credit="Janosi, Steinbrunn, Pfisterer and Detrano (1989); UCI Machine Learning Repository",
            source="https://doi.org/10.24432/C52P4X",
            licence="CC BY 4.0",
        ),
        Example(
            key="direct_mail",
            cases="customers",
            title="Direct mail (simulated)",
            description="Which of 2,158 simulated customers, half of them responders, will answer a mailing?",
            outcome="responded",
            positive="yes",
            credit="Simulated by Model Assessment",
            source="",
            licence="MIT",
        ),
        Example(
            key="markers",
            cases="masses",
            title="Breast cancer markers",
            description="Which of three cell measurements best finds the cancers among 569 breast masses?",
            outcome="diagnosis",
            positive="malignant",
            scores=("radius", "concavity", "texture"),
            credit="Wolberg, Mangasarian, Street and Street (1993); UCI Machine Learning Repository",
            source="https://doi.org/10.24432/C5DW2B",
            licence="CC BY 4.0",
        ),
        Example(
            key="auto",
            cases="cars",
            title="Auto MPG",
            description="How well do engine, weight and year predict the miles per gallon of 392 cars?",
            outcome="mpg",
            credit="Quinlan (1993); UCI Machine Learning Repository",
            source="https://doi.org/10.24432/C5859H",
            licence="CC BY 4.0",
        ),
        Example(
            key="penguins",
            cases="penguins",
            title="Palmer penguins",
            description="To which of three species does each of 344 Antarctic penguins belong?",
            outcome="species",
            credit="Horst, Hill and Gorman (2020); collected by Kristen Gorman and Palmer Station LTER",
            source="https://doi.org/10.5281/zenodo.3960218",
            licence="CC0 1.0",
        ),
        Example(
            key="gums",
            cases="patients",
            title="Gum disease in four clinics",
            description="Which of 659 women with gum disease will have bleeding gums late in pregnancy?",
            outcome="still_bleeding",
            positive="yes",
            group="clinic",
            credit="Michalowicz and others (2006), the OPT trial; from Peter Higgins's medicaldata package",
            source="https://doi.org/10.1056/NEJMoa062249",
            licence="MIT",
        ),
        Example(
            key="members",
            cases="members",
            title="Gym members (simulated)",
            description="Which of 1,500 simulated members, followed for 1 to 48 months, cancel in two years?",
            outcome="status",
            positive="cancelled",
            horizon=(Mend("horizon", "months", "24"),),
            credit="Simulated by Model Assessment",
            source="",
            licence="MIT",
        ),
        Example(
            key="motor",
            cases="policies",
            title="Motor claims (simulated)",
            description="How often will each of 8,000 simulated motor policies claim in a year of cover?",
            outcome="claims",
            exposure="years",
            credit="Simulated by Model Assessment",
            source="",
            licence="MIT",
        ),
    )
}


def example(key: str) -> Dataset:
    """One of the shipped tables, with its outcome and roles.

    Parameters
    ----------
    key : "credit", "heart", "direct_mail", "markers", "auto", "penguins", "gums", "members" or "motor".
        The markers are existing scores, not predictors: assess them as `Score("radius")` and so on.

    Examples
    --------
    >>> example("credit").frame.head()
    """
    if key not in EXAMPLES:
        raise InputError(unknown("example", key, EXAMPLES))
    chosen = EXAMPLES[key]
    return Dataset(chosen.load(), **chosen.roles.arguments)
