"""Analyses as HTML: one file that opens offline and prints well, or a notebook's cell."""

import datetime
import json
from collections.abc import Sequence

import jinja2
from plotly.offline import get_plotlyjs

from assess_core.analyses.blocks import Block, Study, in_runs
from assess_core.analyses.points import words as points
from assess_core.analyses.points.card import bands_table

Sections = Sequence[tuple[str, Sequence[Block]]]
_COLUMNS, _LETTERS_IN_A_LINE, _LINES_ON_A_PAGE = 4, 20, 50
"""Of the card, on US Letter. A longer one is shrunk to fit."""
_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__, "."),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals["in_runs"] = in_runs
_TEMPLATES.filters["drawn"] = lambda figure: json.loads(figure.draw().figure.to_json())


def report_html(study: Study, sections: Sections) -> str:
    today = datetime.date.today()
    subject = study.source.name if study.source else study.data.outcome
    return _TEMPLATES.get_template("report.html.jinja").render(
        title=study.given.title or f"Model assessment: {subject}",
        author=study.given.author,
        purpose=study.given.purpose,
        basis=f"{study.data.n_rows:,} {study.cases}" + (f" in {subject}" if study.source else ""),
        date=f"{today.day} {today:%B %Y}",
        sections=sections,
        plotly=get_plotlyjs(),
    )


def notebook_html(sections: Sections) -> str:
    """Text and tables, with all but the first section folded."""
    return _TEMPLATES.get_template("notebook.html.jinja").render(sections=sections)


def card_html(study: Study) -> str:
    """One page to print, for a study whose model is a points card."""
    bands, risks = bands_table(study.final), points.risk_grid(study)
    n_lines = (bands["band"].str.len() // _LETTERS_IN_A_LINE + 1).sum() + 3 * bands["predictor"].nunique()
    return _TEMPLATES.get_template("card.html.jinja").render(
        title=study.given.title or f"Points card: {study.data.outcome}",
        basis=f"Made from {study.n_fitted:,} {study.cases}. {points.what_it_costs(study)}",
        how=points.how_to_use(study),
        bands=list(bands.groupby("predictor", sort=False)),
        zoom=min(_LINES_ON_A_PAGE / (n_lines / _COLUMNS + 0.75 * len(risks)), 1),
        n_columns=_COLUMNS,
        risks=risks,
        formula=points.formula(study),
    )
