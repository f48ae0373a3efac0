"""Show what each move on a board leads to. Usage: explain.py OOX/OX_/__X"""

import sys

import tictactoe
from minimax import DRAW, LOSS, WIN, best_move, move_value

OUTCOMES = {WIN: "wins", DRAW: "draws", LOSS: "loses"}


def spell(board: str) -> str:
    return "/".join(tictactoe.rows(board))


def read_board(text: str) -> str:
    """A board as people type it, or an exit that says what is wrong with it."""
    rows = text.upper().replace("/", " ").split()
    if len(rows) == 1 and len(rows[0]) == 9:
        rows = tictactoe.rows(rows[0])
    try:
        return tictactoe.parse(rows)
    except ValueError as reason:
        sys.exit(f"The board {text!r} {reason}. A good one is OOX/OX_/__X.")


def describe_move(board: str, cell: int) -> str:
    outcome, length = move_value(tictactoe, board, cell)
    return f"{OUTCOMES[outcome]} in {length} move{'s' * (length != 1)}"


def best_line(board: str) -> list[str]:
    line = [board]
    while tictactoe.moves(board):
        board = tictactoe.play(board, best_move(tictactoe, board))
        line.append(board)
    return line


def describe(board: str) -> str:
    best = best_move(tictactoe, board)
    lines = [f"{spell(board)}, {tictactoe.turn(board)} to move (lengths count both players' moves)"]
    for cell in tictactoe.moves(board):
        after = spell(tictactoe.play(board, cell))
        lines.append(
            f"  cell {cell + 1}  {after}  {describe_move(board, cell)}{'  <- best' * (cell == best)}"
        )
    lines.append("best line: " + " > ".join(map(spell, best_line(board))))
    return "\n".join(lines)


if __name__ == "__main__":
    print(describe(read_board(" ".join(sys.argv[1:]))))
