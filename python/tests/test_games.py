import copy
import pickle
from xml.etree import ElementTree

import numpy as np
import pytest

import inarow
from inarow import Game, GameError, PositionError

GAMES = [
    Game("tictactoe"),
    Game("tictactoe", first="x", maker_breaker=True),
    Game("Connect Four", size=(10, 4), k=3),
    Game("gomoku", size="5x1", k=3),
    Game("skip", size=30),
    Game("custom", lines=np.array([[0, 1], [2, 5]]), size=7),
]


@pytest.mark.parametrize("game", GAMES, ids=str)
def test_games_and_positions_survive_pickle_repr_and_arrays(game):
    position = game.position().step(2).step(0)
    for value in game, position:
        for same in pickle.loads(pickle.dumps(value)), copy.deepcopy(value), eval(repr(value)):
            assert (same, hash(same)) == (value, hash(value))
    assert position.board.shape == game.shape
    assert game.position(position.board) == game.position(position.diagram) == position
    assert [other == game for other in GAMES].count(True) == 1


def test_a_move_is_a_name_and_an_action_a_number_from_zero():
    start = Game("connect4").position()
    assert start.play("4") == start.step(3) == start.step(np.int64(3))
    assert start.play("4").board[5].tolist() == [0, 0, 0, 1, 0, 0, 0]
    assert (start.legal_moves, start.legal_actions) == (list("1234567"), list(range(7)))
    assert Game("tictactoe").position().play("a1") == Game("tictactoe").position().step(6)
    with pytest.raises(TypeError):
        start.play(4)


def test_tic_tac_toe_has_its_published_counts():
    level, seen = {Game("tictactoe").position()}, []
    while level:
        seen += level
        level = {position.step(action) for position in level for action in position.legal_actions}
    winners = [position.winner for position in seen if position.is_over]
    assert (len(seen), *map(winners.count, ["O", "X", None])) == (5478, 626, 316, 16)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"kind": "chess"}, '"chess" is not a game'),
        ({"kind": "gomoku", "size": (0, 3)}, "at least one cell"),
        ({"kind": "gomoku", "size": (-1, 3)}, '"-1x3" is not a size'),
        ({"kind": "gomoku", "size": 2.5}, '"2.5" is not a size'),
        ({"kind": "gomoku", "size": (10**6, 10**6)}, "past the limit"),
        ({"kind": "gomoku", "k": -1}, "k cannot be negative, but it is -1"),
        ({"kind": "gomoku", "first": "Z"}, '"Z" is not a player'),
        ({"kind": "custom"}, "needs its winning lines"),
        ({"kind": "custom", "lines": [[0, 9]], "size": 3}, "names cell 9"),
    ],
)
def test_a_bad_game_is_refused(settings, message):
    with pytest.raises(GameError, match=message):
        Game(**settings)


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ("4444444", 'move 7, "4", cannot be played: the column is full'),
        ("X.O/.X", "ragged"),
        ([[0, 3], [0, 0]], "cell 1 is 3, but"),
        ([[0, 0.5], [0, 0]], "cell 1 is 0.5, but"),
        ([[0, 0], [0]], "is not a position"),
        (np.zeros((6, 7, 2)), "is not a position"),
        (np.zeros((0, 7)), "has no cells"),
        (4455, "4455 is not a position"),
        (b"44", "is not a position"),
        ("\ud800", "surrogate"),
        (Game("connect4", k=3).position(), "the position is of connect4 7x6, k = 3"),
    ],
)
def test_a_bad_position_is_refused(position, message):
    with pytest.raises(PositionError, match=message):
        Game("connect4").position(position)


@pytest.mark.parametrize(
    ("kind", "action", "cause"),
    [("connect4", 7, "off the board"), ("connect4", -1, "off the board"), ("gomoku", 0, "taken")],
)
def test_a_bad_action_is_refused(kind, action, cause):
    with pytest.raises(PositionError, match=f"action {action} cannot be played: .*{cause}"):
        Game(kind).position().step(0).step(action)


def test_check_takes_any_board():
    found = inarow.check("skip", "X.O.XOOXO..OX.X.X")
    assert (found.wins, found.full) == ([inarow.Win(player="O", cells=[2, 5, 8, 11])], False)
    numbers = [1, 0, 0, 1, 2, 1, 0, 1, 2, 1, 0, 1]
    assert [win.cells for win in inarow.check("skip", numbers, all=True).wins] == [
        [3, 5, 7, 9],
        [5, 7, 9, 11],
    ]
    both = inarow.check("tictactoe", "XXX/OOO/XOX")
    assert ([win.player for win in both.wins], both.full) == (["X", "O"], True)


def test_check_batch_matches_numpy():
    boards = np.random.default_rng(1).integers(3, size=(9000, 3, 3))
    lines = np.concatenate(
        [
            boards,
            boards.swapaxes(1, 2),
            *(b.diagonal(0, 1, 2)[:, None] for b in (boards, boards[:, ::-1])),
        ],
        axis=1,
    )
    found = inarow.check_batch("tictactoe", boards)
    assert np.array_equal(found.x_won, (lines == 1).all(2).any(1))
    assert np.array_equal(found.o_won, (lines == 2).all(2).any(1))
    assert np.array_equal(found.full, boards.all((1, 2)))
    boards[8000, 0, 1] = 7
    with pytest.raises(PositionError, match=r"positions\[8000\]: cell 1 is 7"):
        inarow.check_batch("tictactoe", boards)


def labels(markup):
    return [node.text for node in ElementTree.fromstring(markup).iter() if node.tag[-4:] == "text"]


def test_positions_and_answers_draw_themselves():
    position = Game("tictactoe").position("b2 a1")
    expected = ["a3", "b3", "c3", "a2", "O", "c2", "X", "b1", "c1", "O to move."]
    assert labels(position._repr_svg_()) == expected
    assert labels(position.svg({"a3": "<b>&"}))[0] == "<b>&"
    answer = inarow.solve("tictactoe", "b2 b1", all_moves=True)
    assert labels(answer._repr_html_())[:3] == ["W5", "D", "W5"]
    assert "O wins in 5 plies" in str(answer)
    assert Game("skip", size=10**6).position()._repr_svg_() is None
