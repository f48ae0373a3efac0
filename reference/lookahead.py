"""Play in any game that is too large for `minimax`: look a few moves ahead, and guess from there."""

from collections.abc import Sequence
from math import inf
from typing import Generic, Protocol

from minimax import Game, Move, State, final_outcome, side


class EstimatedGame(Game[State, Move], Protocol[State, Move]):
    def estimate(self, state: State, /) -> float:
        """A guess for the player to move, strictly between -1 and 1."""


class Lookahead(Generic[State, Move]):
    """Minimax to a fixed depth with alpha-beta pruning. `visited` counts the positions that it has scored."""

    def __init__(self, game: EstimatedGame[State, Move], depth: int, prune: bool = True) -> None:
        if depth < 1:
            raise ValueError(f"the depth must be at least 1, not {depth}")
        self.game, self.depth, self.prune = game, depth, prune
        self.visited = 0

    def best_move(self, state: State) -> Move:
        """Among equals, the first."""
        moves = self.game.moves(state)
        if not moves:
            raise ValueError("the game is over")
        return self._choose(state, moves, self.depth, -inf, inf)[1]

    def best_moves(self, state: State) -> list[Move]:
        """All that score best. Slower, since pruning learns only that a move is no better."""
        moves = self.game.moves(state)
        scores = [self._move_score(state, move, self.depth, -inf, inf) for move in moves]
        return [move for move, score in zip(moves, scores, strict=True) if score == max(scores)]

    def _score(self, state: State, depth: int, alpha: float, beta: float) -> float:
        """Exact between alpha and beta, and a bound outside them."""
        self.visited += 1
        moves = self.game.moves(state)
        if not moves:
            # A result outweighs any guess, and weighs more the sooner it comes.
            return final_outcome(self.game, state) * (1 + depth)
        if depth == 0:
            return self.game.estimate(state)
        return self._choose(state, moves, depth, alpha, beta)[0]

    def _move_score(self, state: State, move: Move, depth: int, alpha: float, beta: float) -> float:
        after = self.game.play(state, move)
        if side(self.game, state, after) == 1:
            return self._score(after, depth - 1, alpha, beta)
        return -self._score(after, depth - 1, -beta, -alpha)

    def _choose(
        self, state: State, moves: Sequence[Move], depth: int, alpha: float, beta: float
    ) -> tuple[float, Move]:
        best_score, best = -inf, moves[0]
        for move in moves:
            score = self._move_score(state, move, depth, max(alpha, best_score), beta)
            if score > best_score:
                best_score, best = score, move
            if self.prune and best_score >= beta:
                break  # the opponent has a better choice than to come here
        return best_score, best
