import pytest

from golf_tools.sources.replies import programs_in

PROGRAM = "for a in open(0):\n print(a*2,end='')"
WRAPPED = "for a in open(0):\n print(a*2,en\x1b[2D\x1b[K\nend='')"


@pytest.mark.parametrize(
    "reply",
    [
        f"Try this:\n```python\n{PROGRAM}\n```\nDone.",
        f"```python\n{PROGRAM}\n``` [end of text]\n\n",
        f"```\n{PROGRAM}\n````",
        f"~~~py\n{PROGRAM}\n~~~",
        f"<think>Twice each.</think>```python\n{PROGRAM}\n```",
        f"<think>A stray ``` here.\n```\nand prose</think>\n```python\n{PROGRAM}\n```",
        f"Here:\n```python\n{PROGRAM}\n",
        f"Here:\n```python\n{PROGRAM} [end of text]",
        f"Here:\n```python\n{PROGRAM}\nprint(1,",
        f"```python\n{PROGRAM}```",
        f"```python\n{WRAPPED}\n```\x1b[?25h",
        f"```python\n{PROGRAM}\n```\n".replace("\n", "\r\n"),
        "1. First:\n   ```python\n   " + PROGRAM.replace("\n", "\n   ") + "\n   ```",
        f"{PROGRAM}\n",
    ],
)
def test_the_program_is_read_whatever_surrounds_it(reply):
    assert programs_in(reply) == [PROGRAM]


@pytest.mark.parametrize("reply", ["```python print(1)```", "```print(1)```", "Use `print(1)` here."])
def test_a_program_within_a_line(reply):
    assert programs_in(reply) == ["print(1)"]


def test_prose_is_no_program_but_a_broken_block_may_be_mended():
    assert programs_in("Sorry.\nI cannot (yet) do that.") == []
    assert programs_in("```\nprint(1\n```") == ["print(1"]
