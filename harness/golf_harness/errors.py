"""The one error that users are meant to see."""


class ProblemError(Exception):
    """The call or the problem folder is wrong. The message names the file and the cause."""
