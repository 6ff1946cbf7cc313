"""Which parts of the cascade a model uses. An ablation is a method with something taken out."""

from dataclasses import dataclass, replace

PAPER_GROUPS = ("surface", "characters", "edit", "vectors", "domain", "q-match", "q-pair")
FURTHER_GROUPS = ("names", "context", "lexicon", "values", "graph", "tagger")


@dataclass(frozen=True)
class Method:
    groups: tuple[str, ...] = PAPER_GROUPS + FURTHER_GROUPS  # the ranker's feature groups
    relative: bool = True  # also each feature's maximum over the span's candidates
    links: bool = True  # the CRF sees neighbouring words and tags
    tuned: bool = True  # the word table is tuned on the lexicon
    lookups: bool = True  # the CRF is told where names of the KB occur
    alternatives: bool = True  # spans and roles besides the CRF's best are ranked too
    declines: bool = True  # a span may map to nothing
    shortlist: int = 5  # how many of a role's nearest entries are ranked
    final_types: bool = False  # only a predicate that is the sentence's last span gets question types

    def without(self, *groups: str) -> "Method":
        return replace(self, groups=tuple(group for group in self.groups if group not in groups))


PRESETS = {
    "default": Method(),
    "paper": Method(
        PAPER_GROUPS, tuned=False, lookups=False, alternatives=False, declines=False, shortlist=512, final_types=True
    ),
}
