"""How often 90% prediction intervals hold the outcomes of fresh rows, on public tables."""

import pandas as pd

import assess_core as ac
from assess_core.models.default import default_models
from benchmarks.default_plan.tables import Table, divided

TABLES = (
    Table("ggplot2/diamonds", "price", 2000),
    Table("AER/CPS1988", "wage", 2000),
    Table("Ecdat/Computers", "price", 2000),
    Table("modeldata/deliveries", "time_to_delivery", 2000),
    Table("modeldata/hotel_rates", "avg_price_per_room", 2000),
    Table("AER/CPSSW8", "earnings", 1000),
    Table("Ecdat/BudgetFood", "wfood", 500),
)


def report(study):
    yield "| Table | Rows | Model | Covered | In each quarter of the predictions |\n|---|---|---|---|---|"
    for table in TABLES:
        data, fresh = divided(table, study.seed)
        decided = ac.Study(ac.assess(data, default_models(data))).decide(coverage=0.9)
        rows = decided.score(fresh).frame
        covered = 100 * rows[table.outcome].between(rows["lower"], rows["upper"])
        quarters = covered.groupby(pd.qcut(rows[f"predicted_{table.outcome}"].rank(method="first"), 4)).mean()
        shown = ", ".join(f"{share:.0f}" for share in quarters)
        yield f"| {table.name} | {table.n_rows:,} | {decided.model} | {covered.mean():.1f} | {shown} |"
