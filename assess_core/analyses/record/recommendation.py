"""The opening of a report's first page: which model to use, and why."""

from assess_core.analyses.blocks import Blocks, Study, Text
from assess_core.analyses.comparison import champion_words as champion
from assess_core.wording import listed


def recommendation(study: Study) -> Blocks:
    verdict, n_models = study.verdict, len(study.evidence.contenders)
    if not (study.has_model and verdict.best):
        yield Text(verdict.headline, "answer")
    elif (doubt := study.result.doubt) and doubt.changes_the_answer:
        yield Text(doubt.text, "answer")
        advice = f"Use {study.model}" if verdict.beats_baseline else "Do not use a model yet"
        yield Text(f"Settle that first. The rest of this page takes the answer to be yes. If so: {advice}.")
    elif verdict.naive_rival and not verdict.beats_baseline:
        yield Text(f"Forecast with {verdict.naive_rival} for now.", "answer")
        yield Text(
            "It only repeats earlier outcomes, and no model is shown to do better. "
            f"The rest of this page is about {study.model}."
        )
    elif not verdict.beats_baseline:
        yield Text("Do not use a model yet.", "answer")
        yield Text(
            f"No model is shown to do better than ignoring the data. More {study.cases} or better "
            "information are needed."
        )
    else:
        choice, reason = _choice(study, n_models)
        yield Text(
            f"{choice[:-1]}, but only once the problem below is settled." if study.alarms else choice,
            "answer",
        )
        yield Text(reason)
    yield from (Text(alarm, "error") for alarm in study.alarms)


def _choice(study: Study, n_models: int) -> tuple[str, str]:
    """The order, and the reason for it."""
    use = f"Use {study.model}."
    predicts = f"predicts {study.data.target.subject(study.cases)}"
    tested = f"{study.evidence.n_tested:,} {study.cases}"
    tested += " that they had not seen" if study.candidate.is_fitted and n_models > 1 else ""
    if not champion.champion.obstacle(study):
        challenge = champion.challenge_of(study)
        answer, compared = champion.headline(challenge), f"They were compared on {tested}."
        if study.model in challenge.allowed:
            return use, f"It {predicts}. {answer} {compared}"
        return answer, f"{compared} The rest of this page is about {study.model}, which {predicts}."
    return use, f"It {predicts}. {_reason(study, n_models, tested)}"


def _reason(study: Study, n_models: int, tested: str) -> str:
    verdict = study.verdict
    if study.model != verdict.recommended:
        standing = (
            "but it is ruled out by"
            if verdict.standings.get(study.model) == "worse"
            else "and is not ruled out by"
        )
        return f"It was chosen by hand, {standing} the comparison, which recommends {verdict.recommended}."
    if n_models == 1:
        return f"It is the only model that was tested, on {tested}, and it beats ignoring the data."
    how = (
        "it did best"
        if study.model == verdict.best
        else f"it is as good as the best, {verdict.best}, and simpler"
    )
    close = [
        name
        for name in verdict.not_shown_to_differ
        if name != study.model and name in study.evidence.contenders
    ]
    return f"Of {n_models} models tested on {tested}, {how}." + (
        f" It is not shown to beat {listed(close, most=4, last='or')}." if close else ""
    )
