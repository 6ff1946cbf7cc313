"""The operators, a file for each family. Each runs itself, and writes its own SPARQL and its own words."""

from zsnlu.query.operators.absent import Lacking, Unknown
from zsnlu.query.operators.arithmetic import Difference, Elapsed, Packs, Times, Total
from zsnlu.query.operators.comparison import Beyond, Compare, During, Exceeds
from zsnlu.query.operators.counting import Count, Most
from zsnlu.query.operators.hops import Referred, Referring
from zsnlu.query.operators.lookup import About, Each, Items, Reply, Things, Values, Which
from zsnlu.query.operators.ranking import Nearest, Rank, Within
from zsnlu.query.operators.schedule import OnDay, OpenAt
from zsnlu.query.operators.selection import Either, Named, Not, Select
from zsnlu.query.operators.truth import Holds, Same
from zsnlu.query.operators.words import Contains, Has

__all__ = [
    "About", "Beyond", "Compare", "Contains", "Count", "Difference", "During", "Each", "Either", "Elapsed", "Exceeds",
    "Has", "Holds", "Items", "Lacking", "Most", "Named", "Nearest", "Not", "OnDay", "OpenAt", "Packs", "Rank",
    "Referred", "Referring", "Reply", "Same", "Select", "Things", "Times", "Total", "Unknown", "Values",
    "Which", "Within",
]  # fmt: skip
