"""The rules of tic-tac-toe.

A board is a string of nine cells in reading order, each "X", "O" or "_". A move is a cell's index.
"""

from functools import cache

EMPTY = "_"
START = EMPTY * 9
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def turn(board: str) -> str:
    """X begins, so it is X's turn whenever both have moved equally often."""
    return "X" if board.count("X") == board.count("O") else "O"


@cache
def winner(board: str) -> str | None:
    for a, b, c in LINES:
        if board[a] == board[b] == board[c] != EMPTY:
            return board[a]
    return None


def moves(board: str) -> list[int]:
    """The empty cells in reading order, or none once the game is won."""
    return [] if winner(board) else [cell for cell in range(9) if board[cell] == EMPTY]


def play(board: str, cell: int) -> str:
    return board[:cell] + turn(board) + board[cell + 1 :]


def estimate(board: str) -> float:
    """A guess between -1 and 1 for the player to move: lines still open to them, less the opponent's."""
    mine = turn(board)
    lines = [{board[cell] for cell in line} - {EMPTY} for line in LINES]
    return sum(1 if mine in marks else -1 for marks in lines if len(marks) == 1) / (len(LINES) + 1)


def rows(board: str) -> list[str]:
    return [board[0:3], board[3:6], board[6:9]]


def parse(lines: list[str]) -> str:
    """The board with these rows. Raises ValueError unless it can arise in a game that is not over."""
    if len(lines) != 3 or any(len(line) != 3 or set(line) - set("XO_") for line in lines):
        raise ValueError("is malformed: a board is three rows of three characters from X, O and _")
    board = "".join(lines)
    crosses, noughts = board.count("X"), board.count("O")
    if crosses - noughts not in (0, 1):
        raise ValueError(f"is unreachable: X begins and turns alternate, yet it has {crosses} X, {noughts} O")
    if any(board[a] == board[b] == board[c] == turn(board) for a, b, c in LINES):
        raise ValueError(f"is unreachable: play went on after {turn(board)} had won")
    if winner(board):
        raise ValueError(f"is finished: {winner(board)} has won")
    if EMPTY not in board:
        raise ValueError("is finished: it is full")
    return board
