"""Every source. A new one needs a file of its own, and a line here."""

from .chains import Chains
from .cuts import Cuts
from .donors import Donors
from .drafts import Drafts, Repaintings
from .learnt import Learnt
from .model import Model
from .mutations import Mutations
from .near_misses import NearMisses
from .rules import Rules
from .single_edits import SingleEdits
from .source import Source
from .tables import Tables
from .values import Values

SOURCES: list[type[Source]] = [
    Cuts,
    Donors,
    Rules,
    Learnt,
    Values,
    SingleEdits,
    Mutations,
    NearMisses,
    Chains,
    Tables,
    Drafts,
    Repaintings,
    Model,
]
