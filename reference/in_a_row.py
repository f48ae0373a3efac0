"""The rules of k-in-a-row on a board of any size. Boards and moves are spelt as in `tictactoe`."""

from tictactoe import EMPTY

DIRECTIONS = [(0, 1), (1, 0), (1, 1), (1, -1)]
GROWTH = 4  # each further mark makes an open line worth so many times more


class InARow:
    def __init__(self, height: int, width: int, k: int) -> None:
        self.k = k
        self.start = EMPTY * (height * width)
        self.lines = [
            [(row + step * down) * width + column + step * right for step in range(k)]
            for row in range(height)
            for column in range(width)
            for down, right in DIRECTIONS
            if row + (k - 1) * down < height and 0 <= column + (k - 1) * right < width
        ]

    def _marks(self, board: str) -> list[str]:
        return ["".join([board[cell] for cell in line]) for line in self.lines]

    def turn(self, board: str) -> str:
        return "X" if board.count("X") == board.count("O") else "O"

    def winner(self, board: str) -> str | None:
        marks = self._marks(board)
        return next((player for player in "XO" if player * self.k in marks), None)

    def moves(self, board: str) -> list[int]:
        return [] if self.winner(board) else [cell for cell, mark in enumerate(board) if mark == EMPTY]

    def play(self, board: str, cell: int) -> str:
        return board[:cell] + self.turn(board) + board[cell + 1 :]

    def estimate(self, board: str) -> float:
        """Lines still open to the player to move, less the opponent's. Fuller lines count for more."""
        mine = self.turn(board)
        begun = [marks.replace(EMPTY, "") for marks in self._marks(board)]
        lead: int = sum(
            (1 if mine in marks else -1) * GROWTH ** len(marks) for marks in begun if len(set(marks)) == 1
        )
        return lead / (abs(lead) + 1)
