"""Play tic-tac-toe against the engine."""

import argparse
from collections.abc import Sequence

import tictactoe
from explain import describe_move, read_board, spell
from lookahead import Lookahead
from minimax import best_move

CELLS = {str(cell + 1): cell for cell in range(9)}
HELP = "Type a cell's number, h for a hint, or q to quit."


def picture(board: str) -> str:
    """Free cells show their numbers."""
    marks = "".join(name if board[cell] == tictactoe.EMPTY else board[cell] for name, cell in CELLS.items())
    return "\n" + "\n---+---+---\n".join(" " + " | ".join(row) for row in tictactoe.rows(marks)) + "\n"


def ask_move(board: str) -> int | None:
    """None where the player quits."""
    while True:
        reply = input(f"Your move ({tictactoe.turn(board)}): ").strip().lower()
        if reply in ("q", "quit", "exit"):
            return None
        if reply in ("h", "hint", "?"):
            hint = best_move(tictactoe, board)
            print(f"Hint: cell {hint + 1} {describe_move(board, hint)}, with best play on both sides.")
        elif reply not in CELLS:
            print(f"{reply!r} is not a cell. {HELP}")
        elif CELLS[reply] not in tictactoe.moves(board):
            print(f"Cell {reply} is taken.")
        else:
            return CELLS[reply]


def engine_move(board: str, depth: int | None) -> int:
    return best_move(tictactoe, board) if depth is None else Lookahead(tictactoe, depth).best_move(board)


def play_game(board: str, side: str, depth: int | None) -> str:
    """Returns the closing words."""
    while tictactoe.moves(board):
        if tictactoe.turn(board) == side:
            print(picture(board))
            cell = ask_move(board)
            if cell is None:
                return "Goodbye."
        else:
            cell = engine_move(board, depth)
            print(f"The engine plays {cell + 1}.")
        board = tictactoe.play(board, cell)
    print(picture(board))
    winner = tictactoe.winner(board)
    return "A draw." if winner is None else "You win." if winner == side else "The engine wins."


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=str.upper, choices=["X", "O"], help="yours (default: the one to move)")
    parser.add_argument("--depth", type=int, help="moves that the engine looks ahead (default: to the end)")
    parser.add_argument("--board", default=spell(tictactoe.START), help="where to start, like X__/_O_/___")
    options = parser.parse_args(arguments)
    if options.depth is not None and options.depth < 1:
        parser.error("--depth must be at least 1")
    board = read_board(options.board)
    side = options.side or tictactoe.turn(board)
    strength = "plays perfectly" if options.depth is None else f"looks ahead to depth {options.depth}"
    print(f"You are {side}. The engine {strength}. {HELP}")
    try:
        print(play_game(board, side, options.depth))
    except (EOFError, KeyboardInterrupt):
        print("\nGoodbye.")


if __name__ == "__main__":
    main()
