"""How many splits a scheme makes and how large they are: enough to describe a run and to cost it."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Outline:
    count: int
    n_repeats: int
    stratified: bool
    n_rows: int
    n_train: int
    """The mean size of a training part."""
    n_tested: int
    """Over all splits, as the next two are."""
    n_extra: int
    n_listed_to_train: int
    leaves_out_single_rows: bool

    @property
    def per_repeat(self) -> int:
        return self.count // self.n_repeats

    def repeated(self, n_repeats: int) -> "Outline":
        totals = ("count", "n_repeats", "n_tested", "n_extra", "n_listed_to_train")
        return replace(self, **{name: getattr(self, name) * n_repeats // self.n_repeats for name in totals})
