"""Plants each trap in each table, saves it as CSV, and reads and checks it as a user's file would be.

Name "tuning" or "confirming" to run one set of tables, and "misses" to list what was not caught.
"""

import io
import sys
import zlib

import numpy as np
import pandas as pd

import assess_core as ac
from benchmarks import public
from benchmarks.traps.planting import TRAPS
from benchmarks.traps.tables import CONFIRMING, TUNING

CODES = {code for _, codes in TRAPS.values() for code in codes} - {"id_column"}


def checked(frame, outcome):
    table = ac.read_table(io.BytesIO(frame.to_csv(index=False).encode()))
    data = ac.Dataset(table.frame, outcome)
    return data, [each for each in ac.check(data) if each.severity != "info" or each.code == "id_column"]


def is_caught(frame, column, outcome, codes):
    data, findings = checked(frame, outcome)
    findings = [each for each in findings if each.code in codes]
    if column is not None:
        return any(column in each.columns for each in findings)
    added = np.flatnonzero(frame.index == "added")
    return len(data.frame) == len(frame) - len(added) or any(each.rows == tuple(added) for each in findings)


def alarms(frame, outcome):
    """Every warning of a trap, any dropped row, and any number but an ID that is set aside."""
    data, findings = checked(frame, outcome)
    found = [f"{each.code} in {', '.join(each.columns)}" for each in findings if each.code in CODES]
    found += ["rows dropped"] * (len(data.frame) != len(frame))
    numbers = (name for name in data.identifiers if frame[name].dtype.kind in "if")
    return found + [f"{name} set aside" for name in numbers if name.lower() != "id"]


def one_table(tables, name):
    outcome, caught = tables[name], []
    frame = public.load(name).dropna(subset=outcome).reset_index(drop=True)
    data = ac.Dataset(frame, outcome)
    for trap, (plant, codes) in TRAPS.items():
        for form in range(3):
            rng = np.random.default_rng(zlib.crc32(f"{name} {trap} {form}".encode()))
            if planted := plant(frame, data, form, rng):
                caught.append((trap, name, form, is_caught(*planted, outcome, codes)))
    return caught, alarms(frame, outcome)


def study(tables):
    names = list(tables)
    done = sorted(ac.Runtime().map(one_table, tables, names, [5.0] * len(names)))
    caught = [row for _, (rows, _) in done for row in rows]
    warned = {names[place]: found for place, (_, found) in done}
    return pd.DataFrame(caught, columns=["trap", "table", "form", "caught"]), warned


def share(caught):
    return f"{caught.sum()} of {len(caught)} ({caught.mean():.0%})"


if __name__ == "__main__":
    sets = {"tuning": TUNING, "confirming": CONFIRMING}
    for title in [name for name in sets if name in sys.argv] or sets:
        results, warned = study(sets[title])
        print(f"\n## {len(warned)} {title} tables\n\n| Trap | Tables | Caught |\n|---|---|---|")
        for trap, rows in [*results.groupby("trap", sort=False), ("All", results)]:
            print(f"| {trap} | {rows['table'].nunique()} | {share(rows['caught'])} |")
        print(f"\nUntouched tables with a warning: {sum(map(bool, warned.values()))} of {len(warned)}")
        print(*(f"- {name}: {'; '.join(found)}" for name, found in warned.items() if found), sep="\n")
        if "misses" in sys.argv:
            for trap, rows in results[~results["caught"]].groupby("trap", sort=False):
                print(f"{trap}:", *(f"{row.table}:{row.form}" for row in rows.itertuples()))
