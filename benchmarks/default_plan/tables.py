"""Public tables, each cut into a user's file and fresh rows. The defaults were fixed on the first set."""

from typing import NamedTuple

import assess_core as ac
from benchmarks import public

MOST_FRESH_ROWS = 6000


class Table(NamedTuple):
    name: str
    outcome: str
    n_rows: int
    left_out: str = ""
    """IDs, and columns that restate the outcome."""


TUNING = (
    Table("AER/CPS1988", "wage", 3000),
    Table("AER/HealthInsurance", "insurance", 300),
    Table("AER/SmokeBan", "smoker", 1000),
    Table("AER/CollegeDistance", "income", 500),
    Table("DAAG/nassCDS", "dead", 4000, "weight caseid injSeverity"),
    Table("DAAG/spam7", "yesno", 400),
    Table("Ecdat/Computers", "price", 300),
    Table("Ecdat/HI", "whrswk", 2000, "wght"),
    Table("Ecdat/Benefits", "ui", 1500),
    Table("ggplot2/diamonds", "cut", 1500),
    Table("modeldata/credit_data", "Status", 1500),
    Table("modeldata/mlc_churn", "churn", 1000),
    Table("modeldata/deliveries", "time_to_delivery", 2000),
    Table("modeldata/hpc_data", "class", 800),
    Table("modeldata/wa_churn", "churn", 600),
    Table("carData/Arrests", "released", 800),
)
CONFIRMING = (
    Table("AER/CPSSW8", "earnings", 1000),
    Table("AER/Fertility2", "morekids", 4000),
    Table("AER/DoctorVisits", "private", 600),
    Table("AER/GSS7402", "kids", 2000, "agefirstbirth"),
    Table("AER/NMES1988", "insurance", 1200),
    Table("carData/GSSvocab", "vocab", 400),
    Table("carData/WVS", "poverty", 1500),
    Table("DAAG/cps1", "re78", 3000),
    Table("DAAG/monica", "outcome", 300),
    Table("Ecdat/BudgetFood", "wfood", 800),
    Table("Ecdat/VietNamI", "insurance", 2500),
    Table("Ecdat/Workinghours", "owned", 500, "mortgage"),
    Table("ggplot2/diamonds", "price", 1000),
    Table("ISLR/Default", "default", 2000),
    Table("modeldata/hotel_rates", "avg_price_per_room", 2000),
    Table("modeldata/lending_club", "Class", 4000),
    Table("modeldata/stackoverflow", "Remote", 2000),
    Table("modeldata/taxi", "tip", 3000),
    Table("openintro/email", "spam", 1000),
    Table("openintro/yrbss", "gender", 400),
)


def divided(table, seed=0):
    """A dataset of the user's rows, and the fresh rows."""
    rows = public.load(table.name).drop(columns=table.left_out.split()).dropna(subset=table.outcome)
    rows = rows.sample(frac=1, random_state=seed).reset_index(drop=True)
    return ac.Dataset(rows[: table.n_rows], table.outcome), rows[table.n_rows :][:MOST_FRESH_ROWS]
