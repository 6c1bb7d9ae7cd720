"""Whether, after a quick run, a thorough one is likely to find a better model."""

from assess_core.inference.evidence import Evidence
from assess_core.inference.verdict import Verdict


def worth_tuning(evidence: Evidence, verdict: Verdict) -> str | None:
    """The reason, if so. Where a straight line or a curve wins, tuning seldom gains anything."""
    candidates = {name: evidence.runs[name].candidate for name in evidence.contenders}
    if not verdict.beats_baseline or any(each.traits.is_blend for each in candidates.values()):
        return None
    best = verdict.best
    if best not in candidates or not candidates[best].traits.is_boosted:
        return None
    return f"A thorough run is likely to do better: {best} leads, and boosting gains most from tuning."
