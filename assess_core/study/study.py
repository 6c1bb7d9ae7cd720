"""`Study`: a result with the decisions made on it, and all that can be asked of it or handed over."""

import inspect
import os
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Self

import pandas as pd

from assess_core.analyses import ANALYSES, applicable, recipe_for
from assess_core.analyses.blocks import Block, Text
from assess_core.analyses.calibration.recalibration import recalibrated_column
from assess_core.analyses.comparison.leaders import MOST_SHOWN, leaders
from assess_core.analyses.contents import Entry, contents, entries_of
from assess_core.analyses.explanation.reasons import contributions_table, reason_columns
from assess_core.analyses.points.words import with_a_card
from assess_core.assessment import Assessment
from assess_core.data.cohort import Cohort
from assess_core.data.frames import tidied
from assess_core.data.source import Source
from assess_core.engine.refit import training_split
from assess_core.errors import InputError
from assess_core.files import Place, writing
from assess_core.memory import remembered
from assess_core.preparation.recipes import Notation
from assess_core.reading import Table
from assess_core.reading.export import workbook_bytes
from assess_core.report.analysis import Analysis
from assess_core.report.html import Sections, card_html, notebook_html, report_html
from assess_core.report.workbook import csv_zip_bytes, sheets_of
from assess_core.study.deciding import with_changes
from assess_core.study.download import handed_over
from assess_core.study.files import decisions_as_json, read_study, write_study
from assess_core.study.final_model import FinalModel
from assess_core.study.provenance import (
    Recommendation,
    Validated,
    libraries_of,
    validation_of,
)
from assess_core.study.recoding import recoded
from assess_core.study.scoring import ScoredFile, read_new_file, score_table, watch_of
from assess_core.study.sql import sql_of
from assess_core.study.state import StudyState


class Study(StudyState):
    """A result with the decisions made on it. It never changes: `decide` gives a new one.

    Parameters
    ----------
    result : what `assess` returned.
    decisions : a mapping with the keys that `decide` takes. Any other key is kept as a note.
    source : the name of the table, for reports.
    runtime : where any further fits run.

    Examples
    --------
    >>> study = Study(assess(example("credit"), ["lda", "ridge"])).decide(rule="costs", miss_cost=5)
    >>> study.analysis("threshold").tables["rates"]
    >>> study.report("credit.html")
    """

    @property
    def libraries(self) -> Mapping[str, str]:
        """The versions that made the predictions."""
        return libraries_of(self.result)

    @property
    def analyses(self) -> list[str]:
        """The names of the analyses that apply, in reading order."""
        return applicable(self)

    def decide(self, **changes: Any) -> Self:
        """A new study with these decisions changed.

        Parameters
        ----------
        changes : the keys of docs/api.md, such as model, rule, miss_cost, coverage or title. A
            `threshold` sets the cut-off by hand, and stays with the model and event that it was set for.

        Examples
        --------
        >>> study.decide(model="ridge", rule="costs", miss_cost=5, cases="loans")
        """
        decided = with_changes(self, changes)
        if "extra_analyses" in changes:
            self._check_requests(decided.given.extra_analyses)
        return decided

    def _check_requests(self, asked: Mapping[str, Iterable[Mapping[str, Any]]]) -> None:
        """Only the new ones, since the others may have been made on another run."""
        for name, entries in asked.items():
            for stored in entries:
                if stored not in self.given.extra_analyses.get(name, ()):
                    entry = Entry.of(self, name, stored)
                    _arguments_for(self.looking_at(**entry.about), name, entry.options)

    def analysis(self, name: str, **options: Any) -> Analysis:
        """One analysis: its `.text`, `.tables` and `.figures`. Raises InputError where it does not apply.

        Parameters
        ----------
        name : one of `analyses`, or one that is made on request, such as "importance" or "stability".
        options : the analysis's own, as docs/api.md lists them. By default, the first in `extra_analyses`.

        Examples
        --------
        >>> study.analysis("gaps", column="sex").tables["gaps"]
        """
        self.require(name)
        if options:
            return Analysis(name, recipe_for(name).title, self._blocks(name, options))
        if name not in self.given.extra_analyses and recipe_for(name).on_request:
            return Analysis(name, recipe_for(name).title, self.blocks_of(Entry(name)))
        entry = next((each for each in entries_of(self, name) if not each.about), Entry(name))
        return Analysis(name, entry.title, self._listed(entry))

    def every_analysis(self) -> list[Analysis]:
        """One for each entry. Later entries of an analysis are named gaps_2, gaps_3 and so on. Internal."""
        made = []
        for name in ANALYSES:
            entries = entries_of(self, name)
            for place, entry in enumerate(entries, 1):
                key = name if place == 1 else f"{name}_{place}"
                subject = entry.subject if len(entries) > 1 else ""
                made.append(Analysis(key, entry.title, self._listed(entry), subject))
        return made

    @remembered(2 * len(ANALYSES))
    def blocks_of(self, entry: Entry) -> tuple[Block, ...]:
        """Made once for a page, the report, the workbook and the JSON. Internal."""
        study = self.looking_at(**entry.about)
        study.require(entry.name)
        return study._blocks(entry.name, entry.options)

    def _blocks(self, name: str, options: Mapping[str, Any]) -> tuple[Block, ...]:
        call = _arguments_for(self, name, options)
        return tuple(recipe_for(name).make(*call.args, **call.kwargs))

    def _listed(self, entry: Entry) -> tuple[Block, ...]:
        """A refit that fails, or what was asked for on another run, must not cost this one its report."""
        try:
            return self.blocks_of(entry)
        except InputError as error:
            if not (entry.name in self.given.extra_analyses or recipe_for(entry.name).refits):
                raise
            return (Text(f"This analysis cannot be made. {error}", "warning"),)

    def final_model(self) -> Any:
        """The chosen model as a scikit-learn pipeline, fitted to all rows unless `fit_on` is "training".

        It holds the label of every category of its predictors. A k-NN or an SVM also holds training rows.

        Examples
        --------
        >>> study.final_model().predict_proba(new_rows)
        """
        return handed_over(self)

    def score(self, source: pd.DataFrame | Table | Place, **options: Any) -> ScoredFile:
        """Score new rows: `.frame` has them with their predictions, and `.findings` what is unusual.

        Parameters
        ----------
        source : a frame, a path or a binary file. A file is read as the study's own was.
        options : those of `read_table`, to read it another way.

        Examples
        --------
        >>> study.decide(reasons=3).score("next_month.csv").frame
        """
        additions = [partial(add, self) for add in (recalibrated_column, reason_columns)]
        name = _name_of(source, options) or "the file"
        return score_table(self, self._new_table(source, options), additions, name)

    def watch(self, *sources: pd.DataFrame | Table | Place, **options: Any) -> Analysis:
        """Whether the model is still as good as expected, since when it has not been, and what has moved.

        Parameters
        ----------
        sources : one file with dates, or several files from the earliest. They need no outcomes.
        options : as for `score`.

        Examples
        --------
        >>> study.watch("january.csv", "february.csv", "march.csv").text
        """
        files = [
            self.score(each, **{"name": _name_of(each, {}) or f"file {place}"} | options)
            for place, each in enumerate(sources, 1)
        ]
        if not files or (found := watch_of(files)) is None:
            raise InputError("A watch needs a file with a column of dates, or several files.")
        return found

    def sql(self, dialect: str = "sqlite", table: str = "cases", *, keep: Iterable[str] | None = None) -> str:
        """One SELECT that gives a scored file's predictions and calls, from your own columns.

        Parameters
        ----------
        dialect : "sqlite", "duckdb" or "postgresql".
        table : the table or view to read, with any schema before a dot.
        keep : the columns to pass through; by default the IDs or, if there are none, the predictors.

        Examples
        --------
        >>> study.sql(dialect="postgresql", table="loans.applications")
        """
        return sql_of(self, dialect, table, keep)

    def card(self, path: Place) -> None:
        """Write the points card as one page to print. If the run has no card, one is assessed first.

        Parameters
        ----------
        path : a path or a binary file.

        Examples
        --------
        >>> study.card("card.html")
        """
        self.require("points")
        page = card_html(with_a_card(self))
        with writing(path) as file:
            file.write(page.encode())

    def contributions(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Each predictor's share of each row's prediction, and "base", the prediction for a typical row.

        A row sums to its log odds for a linear, additive or boosted model of two classes, and otherwise to
        its prediction. Of three or more classes, that is the probability of the event that is flagged, or
        else of the class that the row is called.

        Parameters
        ----------
        frame : rows with the model's columns. The result has the same index.

        Examples
        --------
        >>> study.contributions(study.data.frame.head())
        """
        if not isinstance(frame, pd.DataFrame) or frame.empty:
            raise InputError("contributions needs a DataFrame with at least one row.")
        self.require("case")
        inputs = self.final.match(frame.reset_index(drop=True).rename(columns=str)).inputs
        return contributions_table(self, inputs, self.final.predict(inputs)).set_axis(frame.index)

    def validate(
        self,
        source: pd.DataFrame | Table | Place,
        *,
        outcome: str | None = None,
        labels: Mapping[Any, Any] | None = None,
        **options: Any,
    ) -> Self:
        """A new study that also holds a second file, on which the frozen model is judged.

        Parameters
        ----------
        source : a frame, a path or a binary file with the model's columns. Without outcomes, only drift
            is measured.
        outcome : the file's name for the outcome, if it is not the study's.
        labels : the study's label for each that the file codes otherwise, such as {1: "yes", 0: "no"}.
        options : as for `score`.

        Examples
        --------
        >>> study.validate("other_hospital.csv").analysis("cohort").text
        """
        validated = self.with_cohort(recoded(self.read_cohort(source, **options), self.data, outcome, labels))
        _ = validated.validated  # Refuses a file that the model cannot score.
        return validated

    def read_cohort(self, source: pd.DataFrame | Table | Place, **options: Any) -> Cohort:
        """Refuses a file without the model's columns, and fits nothing. Internal."""
        table = self._new_table(source, options)
        name = _name_of(source, options) or "the second file"
        frame, notes = (table.frame, table.notes) if isinstance(table, Table) else (table, ())
        cases = frame.dropna(how="all")  # An empty row would pass for a gap in every predictor.
        return Cohort(name, tidied(cases), tuple(notes))

    def report(self, path: Place) -> None:
        """Write one HTML file that opens offline and prints: a page to sign, and then the evidence.

        Parameters
        ----------
        path : a path or a binary file.

        Examples
        --------
        >>> study.decide(title="Credit scorecard", author="Risk team", omit=["gains"]).report("out.html")
        """
        with writing(path) as file:
            file.write(report_html(self, self._sections()).encode())

    def export(self, path: Place, *, format: str | None = None) -> None:
        """Write every analysis, and each row's outcome, held-out predictions and `identifier`.

        Parameters
        ----------
        path : a path or a binary file.
        format : "xlsx", or "zip" for CSV files. By default it is the path's ending, or else "xlsx".

        Examples
        --------
        >>> study.export("tables.xlsx")
        """
        format = format or (Path(path).suffix[1:].lower() if isinstance(path, str | os.PathLike) else "xlsx")
        if format not in ("xlsx", "zip"):
            raise InputError(f"Tables are exported as .xlsx, or as a .zip of CSV files; not as '.{format}'.")
        with writing(path) as file:
            sheets = sheets_of(self, self.every_analysis(), in_a_workbook=format == "xlsx")
            file.write(workbook_bytes(sheets) if format == "xlsx" else csv_zip_bytes(sheets))

    def save(self, path: Place) -> None:
        """Write the data, the predictions, the decisions and any cohort to one file, for `load_study`.

        Parameters
        ----------
        path : a path, which is replaced in one step, or a binary file.

        Examples
        --------
        >>> study.save("credit.assess")
        """
        decided = decisions_as_json(self.decisions)
        write_study(self.result, path, decided, self.source, _recommendation(self), _cohort_to_save(self))

    def __repr__(self) -> str:
        return f"Study({self.result!r}, decisions={self.decisions!r})"

    def _repr_html_(self) -> str:
        return notebook_html(self._sections())

    # For the pages and the analyses. None of it is public.

    def obstacle(self, name: str) -> str | None:
        """Why an analysis does not apply, if it does not."""
        return recipe_for(name).obstacle(self)

    def require(self, name: str) -> None:
        if reason := self.obstacle(name):
            raise InputError(reason)

    @remembered(8)
    def looking_at(self, model: str | None = None, **others: str) -> "Study":
        """The study as it would be with another model, event or segment. Nothing is decided by that."""
        study = self.of_model(model) if model else self
        return study.decide(**others) if others else study

    @remembered(64)
    def of_model(self, name: str) -> "Study":
        """Another model under the same rule. Between probabilities, a threshold set by hand carries over."""
        if name == self.model:
            return self
        other, predictions = self.decide(model=name), self.result.predictions
        is_shared = other.choices.threshold is None and all(
            predictions[each].is_probability for each in (name, self.model)
        )
        if not is_shared:
            return other
        return other.with_decisions(other.decisions | {"threshold": self.choices.threshold})

    def _new_table(
        self, source: pd.DataFrame | Table | Place, options: dict[str, Any]
    ) -> pd.DataFrame | Table:
        if isinstance(source, pd.DataFrame | Table):
            return source
        # Reading needs no fit, so a file that cannot be scored costs none.
        split = training_split(self.result.plan) if self.given.fit_on == "training" else None
        unfitted = FinalModel(
            self.result, self.candidate, None, split=split, notation=Notation.of(self.source)
        )
        return read_new_file(source, unfitted, self.source, **options)

    def _sections(self) -> Sections:
        reported = self
        if len(self.result.names) > MOST_SHOWN:
            reported = self.with_decisions(self._decisions)
            reported._leaders = leaders(self)
        return [(entry.title, reported._listed(entry)) for entry in contents(reported)]


def save_study(
    result: Assessment,
    path: Place,
    decisions: Mapping[str, Any] | None = None,
    *,
    source: Source | str | None = None,
) -> None:
    """Write a result, with all of its data, to one file that reopens without refitting.

    Parameters
    ----------
    result : what `assess` returned. Of an estimator of your own, only the predictions are kept.
    path : a path, which is replaced in one step, or a binary file.
    decisions : any mapping that JSON can hold, such as costs and a cut-off.
    source : the name of the table, for reports.

    Examples
    --------
    >>> save_study(assess(example("heart"), ["lda"]), "heart.assess", source="heart.csv")
    """
    if not isinstance(result, Assessment):
        raise InputError(f"save_study needs the result of assess(), not {type(result).__name__}.")
    decided = decisions_as_json({} if decisions is None else decisions)
    recommended = _recommendation(Study(result, decisions))
    write_study(result, path, decided, source, recommended, validation_of(result))


def load_study(path: Place) -> Study:
    """Reopen a study. Nothing is refitted, and nothing in the file is run.

    Parameters
    ----------
    path : a path or a binary file. One that is damaged, too large or from a newer version raises InputError.

    Examples
    --------
    >>> Study(assess(example("heart"), ["lda"])).save("heart.assess")
    >>> load_study("heart.assess").report("heart.html")
    """
    return Study(*read_study(path))


def _arguments_for(study: Study, name: str, options: Mapping[str, Any]) -> inspect.BoundArguments:
    try:
        return inspect.signature(recipe_for(name).make).bind(study, **options)
    except TypeError as error:
        raise InputError(f"The analysis '{name}' {error}.") from None


def _name_of(source: object, options: Mapping[str, Any]) -> str | None:
    return options.get("name") or (Path(source).name if isinstance(source, str | os.PathLike) else None)


def _recommendation(study: Study) -> Recommendation | None:
    """Decisions are the user's own, and may be ones that no verdict can follow."""
    try:
        return study.recommendation
    except InputError:
        return None


def _cohort_to_save(study: Study) -> Validated | None:
    """It may have been taken in for another model, and lack the columns of this one."""
    if study.cohort is None:
        return None
    try:
        return study.validated
    except InputError:
        return Validated(study.cohort)
