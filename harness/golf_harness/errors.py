"""The one error that users are meant to see."""


class ProblemError(Exception):
    """The call or the problem folder is wrong. The message names the file and the cause."""


def abridged(text: str, most: int = 600) -> str:
    """For a message. What is very long loses its middle and says so, and keeps its end."""
    return text if len(text) <= most else f"{text[: 2 * most // 3]} [...] {text[-most // 3 :]}"
