"""Names as people type them."""

import re
import unicodedata


def _spelled_out(letter: str) -> str:
    name = unicodedata.name(letter, "")
    if name.startswith("GREEK SMALL LETTER"):
        return name.split()[-1].lower().replace("lamda", "lambda")
    return "sqrt" if name == "SQUARE ROOT" else letter


def plain_name(name: str) -> str:
    """The same for `π` and `pi`, or for `√2`, `sqrt2` and `Sqrt-2`."""
    letters = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"[\s_-]", "", "".join(map(_spelled_out, letters)))
