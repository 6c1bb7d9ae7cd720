from assess_core.decisions import sentences


def told(decision):
    return " ".join(
        [sentences.headline(decision), *sentences.details(decision), *sentences.cautions(decision)]
    )
