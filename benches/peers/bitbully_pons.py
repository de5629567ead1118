"""Lets the `bitbully` package speak Pons's line format, with no opening book."""

import sys

from bitbully import bitbully_core


def main() -> None:
    """Prints each line's moves and their score."""
    solver = bitbully_core.BitBullyCore()
    for line in sys.stdin:
        moves = line.strip()
        board = bitbully_core.BoardCore()
        board.play([int(column) - 1 for column in moves])
        print(moves, solver.mtdf(board, 0))


if __name__ == "__main__":
    main()
