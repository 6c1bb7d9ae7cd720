"""Whether, after a quick run, a thorough one is likely to find a better model."""

from assess_core.assessment import Assessment
from assess_core.engine.cost import cost_of
from assess_core.engine.plan import sketch_plan
from assess_core.inference.evidence import Evidence
from assess_core.inference.verdict import Verdict
from assess_core.memory import remembered
from assess_core.resampling.default import recommend


def worth_tuning(evidence: Evidence, verdict: Verdict) -> str | None:
    """The reason, if so. Where a straight line or a curve wins, tuning seldom gains anything."""
    candidates = {name: evidence.runs[name].candidate for name in evidence.contenders}
    if not verdict.beats_baseline or any(each.traits.is_blend for each in candidates.values()):
        return None
    best = verdict.best
    if best not in candidates or not candidates[best].traits.is_boosted:
        return None
    return f"A thorough run is likely to do better: {best} leads, and boosting gains most from tuning."


@remembered(1)
def thorough_seconds(result: Assessment) -> float:
    """For the same models, and for the same scheme if the user chose it."""
    plan = result.plan
    scheme = None if plan.scheme == recommend(plan.data).scheme else plan.scheme
    sketch = sketch_plan(plan.data, plan.candidates, scheme, seed=plan.seed, effort="thorough")
    return cost_of(sketch).seconds
