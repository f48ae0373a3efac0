"""The oracle for SPOJ's OVOXO: read boards, and play the best move on each."""

import sys

import tictactoe
from minimax import WIN, best_move, value


def read_boards(text: str) -> list[str]:
    count, *lines = text.split() or [""]
    if not count.isdecimal():
        raise ValueError(f"the input must begin with the number of boards, not {count!r}")
    boards = []
    for start in range(0, len(lines), 3):
        rows = lines[start : start + 3]
        try:
            boards.append(tictactoe.parse(rows))
        except ValueError as reason:
            raise ValueError(f"board {len(boards) + 1} ({'/'.join(rows)}) {reason}") from None
    if len(boards) != int(count):
        raise ValueError(f"the input announces {count} boards and holds {len(boards)}")
    return boards


def answer(board: str) -> str:
    verdict = "WON" if value(tictactoe, board).outcome == WIN else "CONTINUE"
    after = tictactoe.play(board, best_move(tictactoe, board))
    return "\n".join([verdict, *tictactoe.rows(after), ""])


def main() -> None:
    try:
        boards = read_boards(sys.stdin.read())
    except ValueError as reason:
        sys.exit(str(reason))
    for board in boards:
        print(answer(board))


if __name__ == "__main__":
    main()
