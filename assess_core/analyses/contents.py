"""What goes into the report: a list of entries, each an analysis with its options and a title of its own."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec

from assess_core.analyses import ALWAYS_REPORTED, ANALYSES, recipe_for
from assess_core.analyses.blocks import Study
from assess_core.cells import as_label
from assess_core.data.arguments import names
from assess_core.errors import InputError
from assess_core.metrics.catalogue import METRICS
from assess_core.wording import listed

ABOUT = "about"
"""The option that makes an entry about another model, event or segment than the study's own."""
_MOST_NAMED = 4


@dataclass(frozen=True)
class Entry:
    name: str
    options: Mapping[str, Any] = field(default_factory=dict, hash=False)
    about: Mapping[str, str] = field(default_factory=dict, hash=False)

    @classmethod
    def of(cls, study: Study, name: str, stored: Mapping[str, Any]) -> "Entry":
        """In the one form by which two entries that would read the same are equal."""
        options = msgspec.json.decode(msgspec.json.encode(stored))
        about = options.pop(ABOUT, {})
        if name == "gaps" and study.has_model:
            options.setdefault("column", study.choices.segment)
        own = vars(study.choices) if about and study.has_model else {}
        return cls(name, options, {key: value for key, value in about.items() if value != own.get(key)})

    @property
    def stored(self) -> dict[str, Any]:
        return {**self.options, **({ABOUT: self.about} if self.about else {})}

    @property
    def subject(self) -> str:
        """What tells it from other entries of the same analysis."""
        return ", ".join([*_option_phrases(self.options), *_about_phrases(self.about)])

    @property
    def title(self) -> str:
        return ": ".join(filter(None, [recipe_for(self.name).title, self.subject]))


def _option_phrases(options: Mapping[str, Any]) -> Iterator[str]:
    for key, value in options.items():
        if key in ("changes", "alpha") or value is False or value in (None, []):
            continue
        if key in ("column", "columns", "family", "model"):
            yield listed(names(value), most=_MOST_NAMED)
        elif key in ("metric", "measure") and value in METRICS:
            yield METRICS[value].label
        elif value is True:
            yield key.replace("_", " ")
        else:
            shown = listed(map(as_label, value if isinstance(value, list) else [value]), most=_MOST_NAMED)
            yield _PHRASES.get(key, key.replace("_", " ") + " {}").format(shown)
    if changes := options.get("changes"):
        yield f"if {changes_in_words(changes)}"


_PHRASES = {
    "id": "ID {}",
    "other": "against {}",
    "value": "at {}",
    "n_permutations": "{} shuffles",
    "n_resamples": "{} resamples",
}


def _about_phrases(about: Mapping[str, str]) -> Iterator[str]:
    words = {"segment": "by {}", "event": "for '{}'", "model": "with {}"}
    return (phrase.format(about[key]) for key, phrase in words.items() if key in about)


def changes_in_words(changes: Mapping[str, Any]) -> str:
    """To follow 'if'."""
    clauses = [
        f"{name} were {'missing' if value in (None, '') else as_label(value)}"
        for name, value in changes.items()
    ]
    return listed(clauses, most=len(clauses))


def entries_of(study: Study, name: str) -> list[Entry]:
    """Those that were asked for or else, unless it is made only on request, the analysis as it comes."""
    usual: tuple[Mapping[str, Any], ...] = () if recipe_for(name).on_request else ({},)
    asked = (Entry.of(study, name, stored) for stored in study.given.extra_analyses.get(name, usual))
    return [entry for entry in dict.fromkeys(asked) if _applies(study, entry)]


def _applies(study: Study, entry: Entry) -> bool:
    try:
        return not study.looking_at(**entry.about).obstacle(entry.name)
    except InputError:  # It was asked for on a run that had another model.
        return False


def on_offer(study: Study, name: str) -> list[Entry]:
    """The entries that the report has, unless the analysis is omitted."""
    entries = entries_of(study, name)
    is_wanted = entries and (name in study.given.extra_analyses or recipe_for(name).reported_if(study))
    return entries if is_wanted else []


def reported(study: Study, name: str) -> list[Entry]:
    return [] if name in study.given.omit and name != ALWAYS_REPORTED else on_offer(study, name)


def contents(study: Study) -> list[Entry]:
    return [entry for name in ANALYSES for entry in reported(study, name)]


def with_entry(study: Study, entry: Entry, is_wanted: bool) -> dict[str, Any]:
    """The changes of decisions that put an entry into the report, or take it out, and touch no other."""
    name = entry.name
    kept = [each for each in reported(study, name) if each != entry] + [entry] * is_wanted
    extra: dict[str, Any] = {key: each for key, each in study.given.extra_analyses.items() if key != name}
    omit = [each for each in study.given.omit if each != name]
    usual = on_offer(study.with_decisions(replace(study.given, extra_analyses=extra).to_mapping()), name)
    if kept and kept != usual:
        extra[name] = [each.stored for each in kept]
    elif usual and not kept:
        omit.append(name)
    return {"extra_analyses": extra, "omit": omit}
