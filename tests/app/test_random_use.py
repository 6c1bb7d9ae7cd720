"""Random edits, undos, runs and reloads on the real pages, beside a plain record of what was chosen."""

import html
import io
import random
import re
from dataclasses import dataclass, field, replace
from functools import cache, partial

import numpy as np
import pandas as pd

import assess_core as ac
from assess_app.choices import File
from assess_app.data import loading
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.analyses.contents import contents
from assess_core.analyses.threshold.sentences import headline, rule
from assess_core.report import html as html_report
from tests.app.conftest import Dashboard
from tests.app.test_data import make
from tests.app.work import run_plan, workspace_for

LABELS = {"lda": "LDA", "logistic": "Logistic", "ridge": "Ridge"}
_rng = np.random.default_rng(0)
FRAME = pd.DataFrame(_rng.normal(size=(120, 3)).round(2), columns=list("abc"))
FRAME["late"], FRAME["lost"] = (
    np.where(FRAME[name] + _rng.normal(size=120) > 0, "yes", "no") for name in "ab"
)


@dataclass(frozen=True)
class Planned:
    outcome: str = "late"
    ignored: frozenset = frozenset()
    models: tuple = ("lda", "ridge")
    folds: int = 3
    seed: int = 0


@cache
def result_of(planned):
    data = ac.Dataset(FRAME, planned.outcome, exclude=planned.ignored)
    models = [ac.Model(key, name=LABELS[key]) for key in planned.models]
    return ac.assess(data, models, ac.KFold(planned.folds), seed=planned.seed, runtime=ac.Runtime(workers=1))


@dataclass(frozen=True)
class Record:
    planned: Planned = Planned()
    ran: Planned = Planned()
    decided: dict = field(default_factory=dict)
    """By outcome: the keys of `decisions`, and a threshold under the name of each model."""

    @property
    def decisions(self):
        defaults = {"metric": "auc", "level": 0.95, "rule": "fixed", "miss_cost": 1.0, "gaps": (), "omit": ()}
        return defaults | self.decided.get(self.ran.outcome, {})

    def deciding(self, **changes):
        return replace(self, decided=self.decided | {self.ran.outcome: self.decisions | changes})

    def planning(self, **changes):
        return replace(self, planned=replace(self.planned, **changes))


class Visit:
    def __init__(self, seed):
        self.rng, models = random.Random(seed), [ac.Model(key, name=LABELS[key]) for key in Planned.models]
        self.page = Dashboard(
            "plan", run_plan(workspace_for(ac.Dataset(FRAME, "late"), models, ac.KFold(3))), {}
        )
        self.record = Record()

    def other(self, options, present):
        return self.rng.choice([option for option in options if option != present])

    def set(self, page, kind, label, value):
        self.page.go(page).set(kind, label, value)
        return value

    def outcome(self):
        name = self.other(["late", "lost"], self.record.planned.outcome)
        return self.record.planning(outcome=self.set("data", "selectbox", "Outcome", name))

    def role(self):
        name, ignored = self.rng.choice("bc"), self.record.planned.ignored
        make(self.page.go("data"), name, "predictor" if name in ignored else "ignored")
        return self.record.planning(ignored=ignored ^ {name})

    def models(self):
        present = self.record.planned.models
        picked = (
            [key for key in present if key != "logistic"] if "logistic" in present else [*present, "logistic"]
        )
        self.page.go("plan").app.pills[0].set_value(picked)
        self.page.settle()
        return self.record.planning(models=tuple(picked))

    def folds(self):
        count = self.other([2, 3, 4], self.record.planned.folds)
        return self.record.planning(folds=self.set("plan", "number_input", "Folds", count))

    def seed(self):
        return self.record.planning(
            seed=self.set("plan", "number_input", "Seed", self.record.planned.seed + 1)
        )

    def metric(self):
        key = self.other(["auc", "brier", "log_loss"], self.record.decisions["metric"])
        return self.record.deciding(metric=self.set("compare", "selectbox", "Metric", key))

    def level(self):
        level = self.other([0.8, 0.9, 0.95], self.record.decisions["level"])
        return self.record.deciding(level=self.set("compare", "button_group", "Confidence level", level))

    def costs(self):
        if self.record.decisions["rule"] != "costs":
            return self.record.deciding(
                rule=self.set("decide", "button_group", "Choose the threshold", "costs")
            )
        cost = self.record.decisions["miss_cost"] + 1
        return self.record.deciding(miss_cost=self.set("decide", "number_input", "Cost of a miss", cost))

    def model(self):
        name = self.other(["LDA", "Ridge"], self.page.workspace.study.model)
        return self.record.deciding(
            model=self.set(self.rng.choice(["decide", "deliver"]), "selectbox", "Model", name)
        )

    def threshold(self):
        model, value = self.page.workspace.study.model, self.rng.randrange(200, 800) / 1000
        if model == "Logistic":  # It may leave the plan.
            return self.model()
        self.set("decide", "slider", "Threshold", value)
        return self.record.deciding(rule="fixed", model=model, **{model: value})

    def gap(self):
        """Tick or untick the gaps by one column, under the delivered model."""
        column, gaps = self.rng.choice("abc"), self.record.decisions["gaps"]
        self.page.go("explain", "Gaps between groups").set(
            "selectbox", "Look at", self.page.workspace.study.model
        )
        self.page.set("selectbox", "Groups of", column)
        assert self.page.widget("checkbox", "In the report").value == (column in gaps)
        self.page.set("checkbox", "In the report", column not in gaps).tab.clear()
        kept = [each for each in gaps if each != column]
        return self.record.deciding(gaps=tuple(kept if column in gaps else [*gaps, column]))

    def prune(self):
        was_omitted = bool(self.record.decisions["omit"])
        self.set("deliver", "checkbox", "Calibration", was_omitted)
        return self.record.deciding(omit=() if was_omitted else ("calibration",))

    def look_around(self):
        """None of this is a decision, so the record stays as it is."""
        self.set(
            self.rng.choice(["explain", "validate"]),
            "selectbox",
            "Look at",
            self.rng.choice(["LDA", "Ridge"]),
        )
        self.page.go("decide", "Segments")
        self.page.set("selectbox", "Segments of", self.rng.choice("abc")).tab.clear()

    @property
    def edits(self):
        planning = (self.outcome, self.role, self.models, self.folds, self.seed)
        deciding = (
            self.metric,
            self.level,
            self.prune,
            *2 * (self.gap, self.costs, self.model, self.threshold),
        )
        return (*planning, *deciding)

    def edit(self, make_edit):
        self.record = make_edit()

    def edit_and_undo(self):
        """With another edit first, since moves of one control in a row are undone together."""
        before = self.record = self.seed()
        self.edit(self.rng.choice([each for each in self.edits if each != self.seed]))
        after, self.record = self.record, before
        self.page.click("Undo")
        if self.rng.random() < 0.5:
            self.check_a_page()
            self.record, _ = after, self.page.click("Redo")

    def wrong_file(self):
        self.page.go("data").app.file_uploader[0].upload("note.csv", b"x,y\n1,no\n2,yes\n3,no\n")
        self.page.settle().click("Undo")

    def run(self):
        self.page.go("plan").click("Run")
        self.record = replace(self.record, ran=self.record.planned)

    def reload(self):
        """The browser forgets every widget. Half the time it is a duplicated tab."""
        workspace = self.page.workspace
        self.page = Dashboard(
            self.rng.choice(["data", "decide"]), self.rng.choice([workspace, workspace.copy()]), {}
        )

    def expected(self):
        """The study that the record describes, made without the dashboard."""
        decisions, result = self.record.decisions, result_of(self.record.ran)
        judging = {name: decisions[name] for name in ("metric", "level")}
        model = decisions.get("model") or result.verdict(**judging).recommended
        wanted = {name: decisions[name] for name in ("rule", "miss_cost", "omit")}
        wanted["extra_analyses"] = {"gaps": [{"column": column} for column in decisions["gaps"]]}
        return ac.Study(
            result, wanted | {"judging": judging, "model": model, "threshold": decisions.get(model)}
        )

    def check_a_page(self):
        planned, decisions, page = self.record.planned, self.record.decisions, self.page
        expected = self.expected()
        model = expected.model
        # Whichever page is looked at, the study behind them all must be right.
        study = page.workspace.study
        assert headline(study.decision) == headline(expected.decision)
        assert (study.model, study.expected.sentence) == (model, expected.expected.sentence)
        assert contents(study) == contents(expected)
        assert page.workspace.is_stale == (planned != self.record.ran)
        match self.rng.choice(["plan", "compare", "decide", "deliver"]):
            case "plan":
                shown = [page.go("plan").widget("number_input", label).value for label in ("Folds", "Seed")]
                assert (*shown, set(page.app.pills[0].value)) == (
                    planned.folds,
                    planned.seed,
                    set(planned.models),
                )
                assert f"whether {planned.outcome} is" in page.go("data").answer
            case "compare":
                assert f"Use {model}" in page.go("compare").answer or f"delivered is {model}," in page.text
                assert literal(expected.expected.sentence) in page.text
                assert ("stale" in page.text) == (planned != self.record.ran)
            case "decide":
                assert literal(headline(expected.decision)) in page.go("decide").text
                assert page.widget("button_group", "Choose the threshold").value == decisions["rule"]
            case "deliver":
                assert literal(expected.expected.sentence) in page.go("deliver").text
                assert page.answer == f"Use {model}." and literal(rule(expected.decision)) in page.text
                ticked = [box.label for box in page.app.checkbox if box.value]
                assert ticked == [literal(entry.title) for entry in contents(expected)[1:]]

    def check_the_downloads(self):
        study, expected = self.page.workspace.study, self.expected()
        model, result = expected.model, expected.result
        study.report(written := io.BytesIO())
        report = html.unescape(written.getvalue().decode())
        first_page = report.split("</section>")[0]
        assert set(re.findall(r"Use (LDA|Ridge|Logistic)", report)) == {model}
        assert expected.expected.sentence in first_page and rule(expected.decision) in first_page
        assert headline(expected.decision) in report
        assert re.findall("<h2>(.*)</h2>", report) == [entry.title for entry in contents(expected)[1:]]

        study.save(saved := io.BytesIO())
        loading.load_upload(reopened := Workspace(), File("saved.assess", saved.getvalue()))
        pd.testing.assert_frame_equal(reopened.study.result.summary(), result.summary())
        assert reopened.study.analysis("overview").text == expected.analysis("overview").text
        assert contents(reopened.study) == contents(expected)
        scored = study.score(FRAME)
        assert f"scored with {model};" in scored.headline
        pd.testing.assert_frame_equal(scored.frame, expected.score(FRAME).frame)
        is_flagged = scored.frame["probability_yes"] >= expected.decision.threshold
        assert list(scored.frame["call"] == "yes") == list(is_flagged)


def test_what_is_shown_run_and_delivered_follows_the_choices(monkeypatch):
    # Drawing a report's charts would take most of the time, and only its words and tables are read.
    monkeypatch.setitem(html_report._TEMPLATES.filters, "drawn", lambda figure: {})
    monkeypatch.setattr(html_report, "get_plotlyjs", str)
    visit = Visit(seed=0)
    moves = [partial(visit.edit, each) for each in visit.edits]
    moves += [visit.wrong_file, visit.look_around, *2 * [visit.edit_and_undo, visit.reload], *3 * [visit.run]]
    visit.rng.shuffle(moves)
    for number, move in enumerate(moves, 1):
        move()
        visit.check_a_page()
        if number % 5 == 0:
            visit.check_the_downloads()
