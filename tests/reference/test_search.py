from functools import reduce
from itertools import product
from operator import xor
from random import Random

import pytest

import nim
import tictactoe
from depths import RULES, unpruned_nodes
from in_a_row import InARow
from lookahead import Lookahead
from minimax import LOSS, WIN, best_move, value
from players import perfect_player
from positions import reachable, unfinished


def test_at_full_depth_the_limited_search_is_the_oracle():
    search = Lookahead(RULES, 9)
    assert [board for board in unfinished() if search.best_move(board) != best_move(tictactoe, board)] == []


@pytest.mark.parametrize("depth", [1, 2, 3, 5])
def test_pruning_changes_only_the_work(depth):
    for board in Random(depth).sample(unfinished(), 100):
        pruned, unpruned = Lookahead(tictactoe, depth), Lookahead(tictactoe, depth, prune=False)
        assert pruned.best_move(board) == unpruned.best_move(board)
        assert pruned.visited <= unpruned.visited == unpruned_nodes(board, depth)
        assert pruned.best_moves(board)[0] == pruned.best_move(board)


@pytest.mark.parametrize("side", "XO")
def test_perfect_player_loses_to_no_sequence_of_moves(side):
    def winners(board):
        if not tictactoe.moves(board):
            return {tictactoe.winner(board)}
        cells = perfect_player(board) if tictactoe.turn(board) == side else tictactoe.moves(board)
        assert best_move(tictactoe, board) in cells
        return set().union(*(winners(tictactoe.play(board, cell)) for cell in cells))

    assert winners(tictactoe.START) == {side, None}


def test_both_searches_find_the_xor_rule_of_nim():
    for heaps in product(range(4), range(4), range(5)):
        position, is_won = nim.Position(heaps), reduce(xor, heaps) != 0
        assert value(nim, position).outcome == (WIN if is_won else LOSS)
        if is_won:
            take = Lookahead(nim, sum(heaps)).best_move(position)
            assert take == best_move(nim, position)
            assert reduce(xor, nim.play(position, take).heaps) == 0


class NimWithExtraTurns:
    """Taking two earns another move."""

    turn, moves, winner, estimate = map(staticmethod, (nim.turn, nim.moves, nim.winner, nim.estimate))

    def play(self, position, take):
        after = nim.play(position, take)
        return after._replace(player=position.player) if take.amount == 2 else after


def test_turns_need_not_alternate():
    game = NimWithExtraTurns()
    assert best_move(game, nim.Position((3,))) == nim.Take(0, 3)
    assert value(game, nim.Position((2,))).outcome == LOSS  # taking both leaves the taker without a move
    for heaps in product(range(1, 5), range(4), range(3)):
        assert Lookahead(game, 9).best_move(nim.Position(heaps)) == best_move(game, nim.Position(heaps))


def test_three_in_a_row_on_three_by_three_is_tic_tac_toe():
    game = InARow(3, 3, 3)
    for board in reachable():
        assert (game.winner(board), game.moves(board)) == (tictactoe.winner(board), tictactoe.moves(board))
        assert -1 < game.estimate(board) < 1
        assert -1 < tictactoe.estimate(board) < 1


def test_lines_do_not_wrap_round_the_edge():
    game = InARow(6, 7, 4)
    assert len(game.lines) == 69
    assert game.winner("_____XXXX".ljust(42, "_")) is None


@pytest.mark.parametrize(
    ("rows", "depth", "cells"),
    [
        pytest.param("_____/XXX__/OOO__/_____/_____", 1, {8}, id="wins"),
        pytest.param("X___X/OOO__/_____/_____/X____", 2, {8}, id="blocks"),
        pytest.param("O___O/_____/_XX__/_____/_____", 3, {13}, id="makes a double threat"),
    ],
)
def test_tactics_on_five_by_five(rows, depth, cells):
    assert set(Lookahead(InARow(5, 5, 4), depth).best_moves(rows.replace("/", ""))) == cells


@pytest.mark.parametrize("side", "XO")
def test_limited_search_beats_random_play_on_a_large_board(side):
    game, random = InARow(6, 6, 4), Random(1)
    board = game.start
    while moves := game.moves(board):
        cell = Lookahead(game, 2).best_move(board) if game.turn(board) == side else random.choice(moves)
        board = game.play(board, cell)
    assert game.winner(board) == side


def test_searches_that_make_no_sense_are_refused():
    with pytest.raises(ValueError, match="at least 1"):
        Lookahead(tictactoe, 0)
    with pytest.raises(ValueError, match="over"):
        Lookahead(tictactoe, 1).best_move("XXXOO____")
