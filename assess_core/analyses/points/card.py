"""A fitted points card in the table's own units and labels."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from assess_core.arrays import Floats
from assess_core.outcomes.links import expit, logit
from assess_core.preparation.features import Feature, Listed, Scaled, features_of
from assess_core.study.final_model import FinalModel

_RAREST_RISK = 0.001


def card_of(final: FinalModel) -> Any:
    """The fitted PointsCard, or None for any other model."""
    return final.pipeline[-1] if final.pipeline is not None and final.candidate.traits.has_points else None


def totals_of(final: FinalModel, inputs: pd.DataFrame) -> Floats:
    assert final.pipeline is not None
    totals: Floats = card_of(final).points(final.pipeline[:-1].transform(inputs))
    return totals


def bands_table(final: FinalModel) -> pd.DataFrame:
    """A row for each band: predictor, band and points. A number's bands also have their limits."""
    assert final.pipeline is not None
    features = features_of(final.pipeline["prepare"].func)
    by_predictor = defaultdict(list)
    for place, bands in card_of(final).cards_.items():
        by_predictor[features[place].column].append((features[place], bands))
    rows = [
        {"predictor": name, **row}
        for name in final.columns
        if (parts := by_predictor[name])
        for row in (_of_a_number(final, *parts[0]) if isinstance(parts[0][0], Scaled) else _of_labels(parts))
    ]
    table = pd.DataFrame(rows, columns=["predictor", "band", "points", "from", "below"])
    return table.astype({"points": int})


def _of_a_number(final: FinalModel, feature: Scaled, bands: Any) -> Iterator[dict[str, Any]]:
    column = final.data.frame[feature.column]
    limits = [-math.inf, *(feature.origin + feature.scale * bands.cuts), math.inf]
    values = final.data.column(feature.column).values
    is_whole = not np.nansum(values % 1) and column.dtype.kind != "M"

    def written(value: float) -> str:
        if column.dtype.kind == "M":
            return str(pd.Timestamp(value, unit="D")).removesuffix(" 00:00:00")
        return np.format_float_positional(value, trim="-")

    for low, high, points in zip(limits, limits[1:], bands.points, strict=False):
        if column.dtype.kind == "b":
            band = " or ".join(str(bool(each)) for each in (0, 1) if low <= each < high)
        elif math.isinf(low):
            band = "any value" if math.isinf(high) else f"under {written(high)}"
        elif math.isinf(high):
            band = f"{written(low)} or more"
        elif is_whole:
            band = " to ".join(dict.fromkeys(map(written, np.ceil([low, high - 1]))))
        else:
            band = f"{written(low)} to under {written(high)}"
        yield {"band": band, "points": points, "from": low, "below": high}
    yield {"band": "missing", "points": bands(np.array([feature.if_blank]))[0]}


def _of_labels(parts: list[tuple[Feature, Any]]) -> Iterator[dict[str, Any]]:
    """A large category enters twice, by its effects and by its commoner levels, so those are added."""
    listed = [(feature, bands) for feature, bands in parts if isinstance(feature, Listed)]
    *points, if_blank, otherwise = np.sum([bands(each.values) for each, bands in listed], axis=0)
    for value in np.unique(points):
        labels = [label for label, own in zip(listed[0][0].levels, points, strict=True) if own == value]
        yield {"band": "; ".join(f"({each})" if ";" in each else each for each in labels), "points": value}
    yield {"band": "any other", "points": otherwise}
    yield {"band": "missing", "points": if_blank}


def risks_table(final: FinalModel) -> pd.DataFrame:
    """The risk at every total that the card can give."""
    card = card_of(final)
    totals = np.arange(int(sum(bands.points.max() for bands in card.cards_.values())) + 1)
    return pd.DataFrame({"total": totals, "risk": expit(card.log_odds(totals))})


def usual_totals(final: FinalModel) -> range:
    """Whole tens, over the totals that the study's rows reach and whose risks still differ."""
    card = card_of(final)
    reach = -logit(_RAREST_RISK) * card.doubling / math.log(2)
    low, high = np.clip(card.usual_totals_, card.even_odds_ - reach, card.even_odds_ + reach)
    return range(int(low) // 10 * 10, int(high) // 10 * 10 + 10)
