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
    time: str | None = None
    """For a series. Its fresh rows are then the ones that follow the user's."""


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
_OF_THE_LOAN = "installment grade sub_grade loan_status balance paid_total paid_principal paid_interest"
RICH_TUNING = (
    Table("modeldata/training_data", "score", 1500),
    Table("modeldata/tate_text", "year", 2000, "id"),
    Table("carData/MplsStops", "problem", 3000, "idNum citationIssued"),
    Table("openintro/nycflights", "dep_delay", 3000, "arr_delay dep_time arr_time hour minute"),
    Table("openintro/loans_full_schema", "interest_rate", 1500, _OF_THE_LOAN),
    Table("stevedata/clemson_temps", "tmax", 3000, "tmin", time="date"),
)
"""With dates, text or large categories."""
RICH_CONFIRMING = (
    Table("openintro/birds", "speed", 2000),
    Table("openintro/ucla_f18", "course_numeric", 1500, "course_num"),
    Table("openintro/mn_police_use_of_force", "is_911_call", 2000),
    Table("openintro/epa2021", "comb_mpg", 500, "city_mpg hwy_mpg guzzler"),
    Table(
        "mosaicData/Births", "births", 3000, "wday year month day_of_year day_of_month day_of_week", "date"
    ),
    Table("Stat2Data/Kershaw", "Swing", 1500, "Outcome Class Result ABEvent"),
)


def rows_of(table, seed=0):
    """The user's rows, and the fresh rows."""
    rows = public.load(table.name).drop(columns=table.left_out.split()).dropna(subset=table.outcome)
    rows = rows.sort_values(table.time) if table.time else rows.sample(frac=1, random_state=seed)
    rows, n_fresh = rows.reset_index(drop=True), table.n_rows // 4 if table.time else MOST_FRESH_ROWS
    return rows[: table.n_rows], rows[table.n_rows :][:n_fresh]


def divided(table, seed=0):
    """A dataset of the user's rows, and the fresh rows."""
    own, fresh = rows_of(table, seed)
    return ac.Dataset(own, table.outcome, time=table.time), fresh
