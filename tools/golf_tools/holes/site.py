"""Reading holes from the site. It only ever sends GET, and needs no login.

The API gives the statements. A fixed answer is on the hole's own page, behind its "Copy Answer" button.
"""

import html
import http.client
import json
import re
import sys
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Sequence

from golf_harness import ProblemError
from golf_harness.running.deadline import Deadline

from .hole import Hole
from .statements import as_markdown

ADDRESS = "https://code.golf"
SILENCE_SECONDS, REPLY_SECONDS = 20, 90
MOST_MEBIBYTES = 64
_ANSWER = re.compile(r'data-copy="([^"]*)"[^>]*>\s*Copy Answer')


def _get(url: str) -> bytes | None:
    """None for a page that does not exist."""
    request, deadline = (
        urllib.request.Request(url, headers={"User-Agent": "golfbench"}),
        Deadline.after(REPLY_SECONDS),
    )
    body = bytearray()
    try:
        with urllib.request.urlopen(request, timeout=SILENCE_SECONDS) as reply:
            while chunk := reply.read1(1 << 16):
                body += chunk
                if len(body) > MOST_MEBIBYTES << 20 or deadline.has_passed:
                    raise ProblemError(
                        f"{url}: the reply is over the limit of {MOST_MEBIBYTES} MiB or {REPLY_SECONDS} s"
                    )
    except urllib.error.HTTPError as error:
        if error.code == 404:
            return None
        raise ProblemError(f"{url}: the site answers {error.code} {error.reason}") from None
    except (OSError, ValueError, http.client.HTTPException) as error:
        cause = getattr(error, "reason", error)
        raise ProblemError(
            f"{url}: cannot be reached: {cause}. Offline, use --from with a clone of the site"
        ) from None
    return bytes(body)


def _root_of(address: str) -> str:
    if not address.startswith(("http://", "https://")):
        raise ProblemError(f"--site {address}: it must begin with https:// or http://")
    return address.rstrip("/").removesuffix("/api")


def _records_at(url: str) -> dict[str, dict[str, int]] | None:
    if (reply := _get(url)) is None:
        return None
    records: dict[str, dict[str, int]] = {}
    try:
        for row in json.loads(reply):
            if row.get("lang", "python") == "python" and (unit := row["scoring"]) in ("bytes", "chars"):
                own = records.setdefault(row["hole"], {})
                own[unit] = min(int(row[unit]), own.get(unit, sys.maxsize))
    except (ValueError, RecursionError, TypeError, LookupError, AttributeError):
        raise ProblemError(f"{url}: the reply is no list of scores") from None
    return records


def records_of(address: str, ids: Sequence[str]) -> dict[str, dict[str, int]]:
    """The shortest Python solutions, by hole and unit. For several holes, one request gets them all."""
    root = _root_of(address)
    ways = [["all-holes"], list(ids)]
    for keys in ways if len(ids) > 1 else ways[::-1]:
        replies = [_records_at(f"{root}/scores/{urllib.parse.quote(key)}/python/all") for key in keys]
        if any(reply is not None for reply in replies):
            return {key: sizes for reply in replies for key, sizes in (reply or {}).items()}
    raise ProblemError(f"{root}/scores: the site has no such page")


class Site:
    def __init__(self, address: str) -> None:
        self._address = _root_of(address)
        self.lack = "install Go, and pull --from a clone of code-golf/code-golf"
        self.aliases: dict[str, str] = {}
        if (reply := _get(url := f"{self._address}/api/holes")) is None:
            raise ProblemError(f"{url}: the site has no such page")
        try:
            rows = json.loads(reply)
        except (ValueError, RecursionError):
            raise ProblemError(f"{url}: the reply is not JSON") from None
        keys = ("id", "name", "preamble")
        if not isinstance(rows, list) or not all(
            isinstance(row, dict) and all(isinstance(row.get(key), str) for key in keys) for row in rows
        ):
            raise ProblemError(
                f"{url}: the reply is no list of holes, each with an id, a name and a preamble"
            )
        self._rows = {row["id"]: row for row in rows}

    @property
    def ids(self) -> list[str]:
        return list(self._rows)

    def hole(self, key: str) -> Hole:
        row = self._rows[key]
        page = (_get(f"{self._address}/{urllib.parse.quote(key)}") or b"").decode(errors="replace")
        answer = html.unescape(found[1]) + "\n" if (found := _ANSWER.search(page)) else ""
        order = "sorted-blocks" if "\n\n" in answer.rstrip() else "sorted-lines"
        return Hole(
            key,
            row["name"],
            as_markdown(row["preamble"]),
            answer.encode() or None,
            is_generated=not answer and key != "quine",
            ignores_case="will be checked case-insensitively" in page,
            compare="source" if key == "quine" else order if "judge is order agnostic" in page else "",
        )
