"""The site's record for a hole, as the last pull has stored it."""

import contextlib
import json
from collections.abc import Mapping

from golf_harness.problem.store import Store

_FOLDER, _NAME = "pulled", "records.json"


def keep_records(store: Store, sizes: Mapping[str, int]) -> None:
    store.write(_FOLDER, _NAME, json.dumps(dict(sizes)).encode())


def records_in(store: Store) -> dict[str, int]:
    """By unit."""
    with contextlib.suppress(OSError, ValueError, TypeError, AttributeError):
        return {
            unit: int(size) for unit, size in json.loads((store.home / _FOLDER / _NAME).read_bytes()).items()
        }
    return {}
