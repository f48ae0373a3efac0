"""Loads the C files, and mirrors their structures."""

import ctypes
from ctypes import Structure, c_int32, c_int64, c_uint8, c_uint32, c_uint64, c_void_p
from functools import cache

from ...native import compiled

LANES, MOST_STEPS, LONG_LITERALS, REPORTED = 8, 32, 900, 1 << 16
Report = ctypes.CFUNCTYPE(None, c_uint32, c_uint64)


def _fields(kind: type, names: str) -> list[tuple[str, type]]:
    return [(name, kind) for name in names.split()]


class OperatorRecord(Structure):
    _fields_ = (
        *_fields(c_int32, "code chaining length binding left_floor right_floor is_symmetric"),
        ("kinds", c_int32 * 16),
    )


class Node(Structure):
    _fields_ = (*_fields(c_uint8, "operator kind is_constant unused"), *_fields(c_uint32, "left right"))


class Level(Structure):
    _fields_ = (("groups", c_int64 * 256), ("filter", c_void_p), *_fields(c_int64, "group_count filter_mask"))


class BankRecord(Structure):
    _fields_ = (
        *_fields(c_void_p, "operators nodes terminals cache"),
        *_fields(c_int64, "operator_count blocks sample_blocks cached"),
        *_fields(c_void_p, "leaves columns known records"),
        *_fields(c_int64, "leaf_count capacity cache_capacity known_mask record_capacity keeps_large stop"),
        *_fields(c_int64, "count record_count"),
        ("levels", Level * 16),
    )


class Query(Structure):
    _fields_ = (
        *_fields(c_void_p, "bank rows spans blame reported"),
        ("report", Report),
        *_fields(c_int64, "reach length stored floor kinds is_condition most_impostors keeps_twins"),
        *_fields(c_int64, "piece pieces stop impostors tried effort"),
    )


@cache
def library() -> ctypes.CDLL:
    loaded = compiled("search")
    loaded.bank_remember.argtypes = c_void_p, c_void_p, c_int64
    loaded.bank_grow.argtypes = c_void_p, c_int64
    return loaded
