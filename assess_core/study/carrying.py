"""Decisions that were made on one run, carried to another run of the same outcome."""

from dataclasses import replace

from assess_core.analyses.subject import tested_events, usable_models
from assess_core.assessment import Assessment
from assess_core.inference.estimates import auc_methods
from assess_core.inference.model_run import scheme_obstacle
from assess_core.metrics.catalogue import METRICS
from assess_core.study.decisions import Decisions, Judging


def carried_to(result: Assessment, decisions: Decisions) -> Decisions:
    """Whatever this run cannot honour gives way to its default."""
    judging, usable = decisions.judging, usable_models(result)
    thresholds = tuple((name, value) for name, value in judging.thresholds if name in result.names)
    judging = replace(judging, thresholds=thresholds)
    if judging.metric and scheme_obstacle(result.plan, METRICS[judging.metric]):
        judging = Judging(level=judging.level)
    evidence = result.evidence(judging.metric)
    if judging.method not in auc_methods(evidence.rows, evidence.metric):
        judging = replace(judging, method=None)
    carried = replace(
        decisions,
        judging=judging,
        model=decisions.model if decisions.model in usable else None,
        champion=decisions.champion if decisions.champion in usable else None,
        challenger=decisions.challenger if decisions.challenger in usable else None,
        fit_on=decisions.fit_on if len(result.plan.splits) == 1 else "all",
        event=decisions.event if decisions.event in tested_events(result) else None,
        segment=decisions.segment if decisions.segment in result.data.frame.columns else None,
    )
    if carried.event != decisions.event:
        carried = replace(carried, prevalence=None)
    if carried.subject == decisions.subject:
        return carried
    return carried.with_thresholds(
        decisions.thresholds | {decisions.subject: decisions.threshold}, carried.subject
    )
