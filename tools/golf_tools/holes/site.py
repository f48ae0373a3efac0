"""Reading holes from the site. It only ever sends GET, and needs no login.

The API gives the statements. A fixed answer is on the hole's own page, behind its "Copy Answer" button.
"""

import html
import http.client
import json
import re
import urllib.error
import urllib.parse
import urllib.request

from golf_harness import ProblemError
from golf_harness.running.deadline import Deadline

from .hole import Hole
from .statements import as_markdown

ADDRESS = "https://code.golf"
SILENCE_SECONDS, REPLY_SECONDS = 10, 30
MOST_MEBIBYTES = 16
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


class Site:
    def __init__(self, address: str) -> None:
        if not address.startswith(("http://", "https://")):
            raise ProblemError(f"--site {address}: it must begin with https:// or http://")
        self._address = address.rstrip("/").removesuffix("/api")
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
            is_generated=not answer,
            ignores_case="will be checked case-insensitively" in page,
            compare=order if "judge is order agnostic" in page else "",
        )
