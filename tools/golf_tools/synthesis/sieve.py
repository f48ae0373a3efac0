"""Which pairs of a job every sample allows, found without working out most of them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from .allowed import Allowed
from .arithmetic import Array
from .groups import PIECE, Group, Job, fingerprints
from .operators import Kind

_NARROWEST, _WIDEST = 8, 1024
"""Of the side whose operands are the bits of a mask."""
_TABLE_PIECE = 1 << 16
_FEWEST_EXACT, _MOST_EXACT = 3, 8
_Test = Callable[[Array, int], Array]
_INVERSES: dict[str, tuple[_Test, _Test]] = {
    "+": (lambda other, wanted: wanted - other,) * 2,
    "^": (lambda other, wanted: wanted ^ other,) * 2,
    "-": (lambda right, wanted: wanted + right, lambda left, wanted: left - wanted),
}
"""The left operand from the right one, and the right from the left."""


def _divides(value: Array, wanted: int) -> Array:
    return np.asarray(wanted % (value + (value == 0)) == 0)


_CAN_GIVE: dict[str, tuple[_Test, _Test]] = {
    "&": (lambda value, wanted: value & wanted == wanted,) * 2,
    "|": (lambda value, wanted: value | wanted == wanted,) * 2,
    "*": (_divides, _divides),
    "%": (
        lambda value, wanted: (value == wanted) | (abs(value - wanted) > abs(wanted)),
        lambda value, wanted: (abs(value) > abs(wanted)) & (np.sign(value) * wanted >= 0),
    ),
    "<<": (
        _divides,
        lambda value, wanted: (value >= 0) & ((value < (wanted & -wanted).bit_length()) | (not wanted)),
    ),
    ">>": (lambda value, wanted: abs(value) >= abs(wanted), lambda value, wanted: value >= 0),
    "//": (lambda value, wanted: abs(value) >= abs(wanted), lambda value, wanted: value != 0),
    "or": (
        lambda value, wanted: (value == wanted) | (value == 0),
        lambda value, wanted: (value == 0) | bool(wanted),
    ),
    "and": (
        lambda value, wanted: (value != 0) | (not wanted),
        lambda value, wanted: (value == wanted) | (not wanted),
    ),
}
"""What the left and the right operand must each be like, whatever the other is."""


def as_bits(mask: Array) -> Array:
    """The last axis, 64 to a word."""
    octets = np.zeros((*mask.shape[:-1], -(-mask.shape[-1] // 64) * 8), np.uint8)
    octets[..., : -(-mask.shape[-1] // 8)] = np.packbits(mask, axis=-1, bitorder="little")
    return octets.view("<u8")


class Sieve:
    def __init__(self, rows: Sequence[Allowed]) -> None:
        """A row for each of the bank's samples."""
        self._rows = rows
        self._exact = {at: row.exact for at, row in enumerate(rows) if row.exact is not None}

    @staticmethod
    def _is_bulk(job: Job) -> bool:
        kinds = {job.kind, job.left.kind, job.right.kind} if job.right else {Kind.WIDE}
        return len(job) > PIECE // 8 and not kinds & {Kind.FLOAT, Kind.WIDE}

    def pieces(self, job: Job) -> Iterator[Job]:
        """Each is a moment's work for `passing`."""
        if self._is_bulk(job) and job.operator and job.right and job.operator.symbol in _CAN_GIVE:
            left, right = _CAN_GIVE[job.operator.symbol]
            if not len(rights := self._able(job.right, right)):
                return
            job = replace(job, left=self._able(job.left, left), right=rights)
        if not (self._is_bulk(job) and job.right) or min(len(job.left), job.width) < _NARROWEST:
            yield from job.pieces(PIECE // 16 if job.is_slow else PIECE)
            return
        narrow = PIECE // 8 if self._can_look_up(job) else _WIDEST
        sizes = (PIECE, narrow) if _varies_most(job.left, job.right) else (narrow, PIECE)
        for lefts in job.left.pieces(sizes[0]):
            yield from (replace(job, left=lefts, right=rights) for rights in job.right.pieces(sizes[1]))

    def _able(self, group: Group, test: _Test) -> Group:
        kept = np.arange(len(group))
        for sample, wanted in self._exact.items():
            kept = kept[test(group.values[sample].take(kept), wanted)]
        return group if len(kept) == len(group) else group.take(kept)

    def _can_look_up(self, job: Job) -> bool:
        """Where few values are wanted, too many pairs would match."""
        is_telling = len(set(self._exact.values())) >= _FEWEST_EXACT
        return is_telling and job.operator is not None and job.operator.symbol in _INVERSES

    def passing(self, job: Job) -> Array:
        pairs, done = None, 0
        if self._is_bulk(job) and min(len(job.left), job.width) >= _NARROWEST:
            pairs, done = (self._looked_up(job), 0) if self._can_look_up(job) else self._masked(job)
        for sample in np.roll(range(len(self._rows)), -done).tolist():
            passes = self._passes(job, sample, pairs)
            pairs = np.flatnonzero(passes) if pairs is None else pairs[passes]
            if not len(pairs):
                break
        assert pairs is not None
        return np.sort(pairs)

    def _passes(self, job: Job, sample: int, pairs: Array | None) -> Array:
        row = self._rows[sample]
        values, error, overflow = job.apply(*job.operands(sample, pairs))
        passes = row.mask(values)
        if overflow is not None:
            passes &= ~overflow
            if row.admits_wide and len(at := np.flatnonzero(overflow)):
                exact = job.exactly(sample, at if pairs is None else pairs[at])
                allowed = row.mask(exact.values)
                passes.flat[at] = allowed if exact.error is None else allowed & ~exact.error
        return passes if error is None else passes & ~error

    def _looked_up(self, job: Job) -> Array:
        """Each operand of the smaller side names the one value that its partner must have."""
        assert job.operator and job.right
        is_left = len(job.left) >= job.width
        many, few = (job.left, job.right) if is_left else (job.right, job.left)
        inverse, samples = _INVERSES[job.operator.symbol][not is_left], list(self._exact)[:_MOST_EXACT]
        partners = np.stack([inverse(few.values[at], self._exact[at]) for at in samples])
        order = np.argsort(needed := fingerprints(partners, Kind.INT))
        needed, offered = needed[order], fingerprints(many.values[samples], Kind.INT)
        starts = np.searchsorted(needed, offered)
        hits = np.flatnonzero(needed.take(starts, mode="clip") == offered)
        counts = np.searchsorted(needed, offered[hits], "right") - starts[hits]
        places = np.arange(counts.sum()) + np.repeat(starts[hits] - counts.cumsum() + counts, counts)
        return _pairs(job, is_left, np.repeat(hits, counts), order[places])

    def _masked(self, job: Job) -> tuple[Array, int]:
        """The pairs that the first samples allow, and how many samples those were.

        On one sample, a large group has few distinct values. Each gets a mask of the partners that suit it.
        """
        assert job.right
        is_left = _varies_most(job.left, job.right)
        many, few = (job.left, job.right) if is_left else (job.right, job.left)
        alive, masks, done = np.arange(len(many)), None, 0
        for done, row in enumerate(self._rows, 1):
            distinct, places = np.unique(many.values[done - 1].take(alive), return_inverse=True)
            table = []
            for some in np.array_split(distinct, 1 + len(distinct) * len(few) // _TABLE_PIECE):
                operands = some[:, None], few.values[done - 1][None, :]
                values, error, overflow = job.apply(*(operands if is_left else operands[::-1]))
                passes = row.mask(values)
                if overflow is not None:
                    passes = passes | overflow if row.admits_wide else passes & ~overflow
                table.append(as_bits(passes if error is None else passes & ~error))
            suited = np.concatenate(table).take(places, axis=0)
            masks = suited if masks is None else np.bitwise_and(masks, suited, out=suited)
            counts = np.bitwise_count(masks).sum(axis=1, dtype=np.int32)
            if len(kept := np.flatnonzero(counts)) < len(alive):
                alive, masks = alive[kept], masks.take(kept, axis=0)
            if counts.sum() <= 3 * len(alive) + len(distinct) * len(few) // 30:
                break
        assert masks is not None
        owners, words = np.nonzero(masks)
        at, bits = np.nonzero(
            np.unpackbits(masks[owners, words, None].view(np.uint8), axis=1, bitorder="little")
        )
        return _pairs(job, is_left, alive[owners[at]], 64 * words[at] + bits), done


def _varies_most(left: Group, right: Group) -> bool:
    """Whether the left side has more values to share on one sample. Literals have none."""
    shares = [
        (not each.take(slice(0, None, 1 + len(each) // 16)).is_constant.all(), len(each))
        for each in (left, right)
    ]
    return shares[0] >= shares[1]


def _pairs(job: Job, is_left: bool, many: Array, few: Array) -> Array:
    pairs: Array = many * job.width + few if is_left else few * job.width + many
    return pairs
