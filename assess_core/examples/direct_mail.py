"""A simulated mailing list: many correlated columns, of which few carry signal."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

ROWS = 2158
SEED = 1
# Sets the held-out AUC of a linear model near 0.80.
SIGNAL = 1.5

# Census and tax-filer percentages of the customer's area:
# the typical value, then the effects of affluence, age and city living on its log-odds.
AREA_PERCENTAGES = {
    "census_under_15": (19, 0.0, -0.3, -0.1),
    "census_aged_15_to_24": (13, -0.1, -0.2, 0.1),
    "census_aged_25_to_44": (29, 0.0, -0.2, 0.2),
    "census_over_65": (13, 0.0, 0.5, -0.1),
    "census_married": (50, 0.2, 0.1, -0.3),
    "census_divorced": (7, -0.2, 0.0, 0.2),
    "census_widowed": (6, -0.1, 0.5, 0.0),
    "census_lone_parent": (14, -0.4, -0.2, 0.2),
    "census_living_alone": (24, -0.2, 0.3, 0.4),
    "census_homeowners": (66, 0.5, 0.2, -0.6),
    "census_detached_homes": (57, 0.4, 0.0, -0.8),
    "census_flats": (18, -0.3, 0.1, 0.9),
    "census_new_homes": (9, 0.3, -0.5, -0.2),
    "census_homes_needing_repair": (8, -0.4, 0.0, -0.1),
    "census_moved_last_year": (15, -0.1, -0.3, 0.3),
    "census_immigrants": (14, 0.0, -0.1, 0.7),
    "census_bilingual": (12, 0.2, 0.0, 0.4),
    "census_no_diploma": (27, -0.5, 0.2, -0.2),
    "census_trade_certificate": (11, -0.2, 0.0, -0.3),
    "census_degree": (16, 0.6, -0.1, 0.4),
    "census_employed": (60, 0.3, -0.4, 0.0),
    "census_unemployed": (7, -0.5, -0.1, 0.0),
    "census_self_employed": (11, 0.3, 0.1, -0.3),
    "census_managers": (10, 0.5, 0.0, 0.1),
    "census_in_manufacturing": (13, -0.3, -0.1, -0.2),
    "census_in_farming": (2, -0.1, 0.1, -0.9),
    "census_drive_to_work": (73, 0.2, 0.0, -0.6),
    "census_low_income": (15, -0.6, 0.0, 0.3),
    "tax_filers_female": (51, 0.0, 0.1, 0.0),
    "tax_filers_high_income": (6, 0.8, 0.0, 0.2),
    "tax_filers_with_wages": (68, 0.2, -0.4, 0.1),
    "tax_filers_with_pension": (15, 0.1, 0.6, -0.1),
    "tax_filers_with_dividends": (11, 0.6, 0.3, 0.0),
    "tax_filers_with_interest": (28, 0.4, 0.4, 0.0),
    "tax_filers_with_rent": (5, 0.3, 0.1, 0.2),
    "tax_filers_with_benefits": (12, -0.5, -0.2, -0.2),
    "tax_filers_saving": (27, 0.5, -0.1, 0.1),
    "tax_filers_donating": (25, 0.4, 0.3, -0.1),
}
# Amounts for the area: the median, then the same three effects on its logarithm.
AREA_AMOUNTS = {
    "census_population": (620, 0.0, -0.1, 0.3),
    "census_people_per_km2": (900, -0.1, 0.0, 1.0),
    "census_household_income": (52_000, 0.3, -0.1, 0.0),
    "census_home_value": (160_000, 0.4, 0.0, 0.2),
    "census_monthly_rent": (640, 0.2, 0.0, 0.2),
    "tax_median_income": (24_000, 0.3, 0.0, 0.1),
    "tax_median_donation": (210, 0.3, 0.3, 0.0),
    "tax_median_savings": (2_400, 0.3, 0.1, 0.1),
    "tax_median_investment_income": (480, 0.5, 0.4, 0.0),
}
PRODUCTS = ("books", "music", "clothing", "home", "garden", "toys", "gifts", "health")

Columns = dict[str, NDArray[np.float64] | NDArray[np.int64]]


def simulate_direct_mail() -> pd.DataFrame:
    """Return the same 2,158 customers on every call: 69 numeric predictors, then `responded`."""
    # Unlike default_rng, RandomState promises the same stream in every NumPy release.
    random = np.random.RandomState(SEED)
    area_traits = random.standard_normal((ROWS, 3))
    table = pd.DataFrame(_customers(random, area_traits) | _areas(random, area_traits))
    propensity = SIGNAL * _appeal(table) + random.logistic(size=ROWS)
    return table.assign(responded=np.where(propensity > np.median(propensity), "yes", "no"))


def _customers(random: np.random.RandomState, area_traits: NDArray[np.float64]) -> Columns:
    affluence, age, city = area_traits.T
    loyalty = random.standard_normal(ROWS)

    def skewed(median: float, shift: NDArray[np.float64], spread: float) -> NDArray[np.float64]:
        return median * np.exp(shift + spread * random.standard_normal(ROWS))

    def flag(log_odds: NDArray[np.float64]) -> NDArray[np.int64]:
        return (log_odds + random.logistic(size=ROWS) > 0).astype(np.int64)

    recency = np.ceil(skewed(8, -0.3 * loyalty, 0.6)).astype(np.int64)
    frequency = 1 + random.poisson(skewed(3, 0.5 * loyalty, 0.3))
    order_value = skewed(45, 0.2 * affluence, 0.45)
    return {
        "gender_female": flag(0.3 + 0.1 * age),
        "age": np.clip(random.normal(49 + 5 * age, 12), 18, 95).astype(np.int64),
        "recency_months": recency,
        "frequency": frequency,
        "money": np.round(frequency * order_value, 2),
        "last_order_value": np.round(order_value * random.lognormal(0, 0.3, ROWS), 2),
        "months_as_customer": recency + np.ceil(skewed(30, 0.3 * loyalty, 0.5)).astype(np.int64),
        "returns": random.binomial(frequency, 0.08),
        "mailings_received": 1 + random.poisson(skewed(6, 0.2 * loyalty, 0.2)),
        "answered_last_mailing": flag(-1.2 + 0.6 * loyalty),
        "loyalty_card": flag(-0.6 + 0.8 * loyalty),
        "pays_by_card": flag(0.4 + 0.5 * affluence),
        "orders_online": flag(-0.5 - 0.4 * age + 0.4 * city),
        "moved_recently": flag(-2.0 - 0.3 * age),
        **{f"bought_{product}": flag(-2.0 + 0.8 * np.log(frequency)) for product in PRODUCTS},
    }


def _areas(random: np.random.RandomState, area_traits: NDArray[np.float64]) -> Columns:
    columns: Columns = {}
    for name, (typical, *effects) in AREA_PERCENTAGES.items():
        odds = typical / (100 - typical) * np.exp(area_traits @ effects + random.normal(0, 0.25, ROWS))
        columns[f"{name}_pct"] = np.round(100 * odds / (1 + odds), 1)
    for name, (median, *effects) in AREA_AMOUNTS.items():
        amount = median * np.exp(area_traits @ effects + random.normal(0, 0.2, ROWS))
        columns[name] = np.round(amount).astype(np.int64)
    return columns


def _appeal(table: pd.DataFrame) -> NDArray[np.float64]:
    """The true score, scaled to unit variance. No other column bears on the response."""
    score = (
        -0.75 * np.log(table["recency_months"])
        + 0.25 * np.log(table["frequency"])
        + 0.20 * np.log(table["money"])
        + 0.60 * table["gender_female"]
        + 0.70 * table["answered_last_mailing"]
        + 0.60 * table["bought_books"]
        + 0.45 * table["bought_gifts"]
        - 0.50 * table["orders_online"]
        - 0.60 * table["moved_recently"]
        + 0.015 * table["age"]
        + 0.012 * table["census_homeowners_pct"]
        + 0.015 * table["tax_filers_donating_pct"]
    )
    values = np.asarray(score, dtype=np.float64)
    return values / float(values.std())
