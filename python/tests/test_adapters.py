"""Seeded games in the real packages, compared with ours at every step."""

import importlib
import os
import random
from unittest import mock

import numpy as np
import pyspiel
import pytest

import inarow
from inarow import Agent, GameError, PositionError
from inarow.adapters import connectx, openspiel, pettingzoo

RETURNS = {"X": [1, -1], "O": [-1, 1], None: [0, 0]}


def zoo(name):
    return importlib.import_module(f"pettingzoo.classic.{name}.{name}").env()


@pytest.fixture(scope="module")
def kaggle():
    # On import the package loads each environment that it lists, with dependencies of their own.
    listdir = os.listdir

    def only_connectx(path):
        return ["connectx"] if str(path).endswith("envs") else listdir(path)

    with mock.patch("os.listdir", only_connectx):
        return importlib.import_module("kaggle_environments")


@pytest.mark.parametrize("name", ["connect_four", "tictactoe"])
def test_pettingzoo_agrees(name):
    env, choose, winners = zoo(name), random.Random(1).choice, set()
    for _ in range(60):
        env.reset()
        ours = pettingzoo.position(env.last()[0])
        while not ours.is_over:
            seen, _, over, _, _ = env.last()
            assert not over
            assert pettingzoo.position(seen) == pettingzoo.position(seen["observation"]) == ours
            np.testing.assert_equal(pettingzoo.observation(ours), seen)
            assert np.flatnonzero(seen["action_mask"]).tolist() == ours.legal_actions
            waiting = env.agents[1 - ours.ply % 2]
            with pytest.raises(PositionError, match="agent to move"):
                pettingzoo.position(env.observe(waiting))
            action = choose(ours.legal_actions)
            env.step(action)
            ours = ours.step(action)
        assert all(env.terminations.values())
        assert pettingzoo.position(env.last()[0]) == ours
        assert [env.rewards[agent] for agent in env.agents] == RETURNS[ours.winner]
        winners.add(ours.winner)
    assert winners >= {"X", "O"}


@pytest.mark.parametrize(("name", "least"), [("connect_four", 1), ("tictactoe", 0)])
@pytest.mark.parametrize("side", [0, 1])
def test_the_pettingzoo_agent_beats_random_play(name, least, side):
    env, choose = zoo(name), random.Random(side).choice
    act = pettingzoo.agent(Agent(time_limit=0.1 if least else 30, seed=0))
    env.reset()
    while not any(env.terminations.values()):
        seen = env.last()[0]
        is_ours = env.agent_selection == env.agents[side]
        env.step(act(seen) if is_ours else choose(np.flatnonzero(seen["action_mask"])))
    assert env.rewards[env.agents[side]] >= least


@pytest.mark.parametrize(
    "name",
    [
        "tic_tac_toe",
        "connect_four",
        "connect_four(rows=4,columns=5,x_in_row=3)",
        "connect_four(rows=7,columns=11,x_in_row=5)",
        "mnk(m=5,n=3,k=3)",
        "mnk(m=4,n=6,k=4)",
        "mnk",
        "gomoku(size=7,connect=4)",
    ],
)
def test_openspiel_agrees(name):
    game, choose, winners = pyspiel.load_game(name), random.Random(2).choice, set()
    for _ in range(8 if name == "mnk" else 40):
        state = game.new_initial_state()
        while True:
            ours = openspiel.position(state)
            assert (ours.legal_actions, ours.is_over) == (
                state.legal_actions(),
                state.is_terminal(),
            )
            if ours.is_over:
                break
            assert ours.to_move == "XO"[state.current_player()]
            state.apply_action(choose(ours.legal_actions))
        assert state.returns() == RETURNS[ours.winner]
        winners.add(ours.winner)
    assert winners >= {"X", "O"}


@pytest.mark.parametrize("name", ["tic_tac_toe", "connect_four"])
def test_an_openspiel_state_with_no_history_is_read_from_its_board(name):
    game = pyspiel.load_game(name)
    state = game.new_initial_state()
    for action in (1, 2, 0):
        state.apply_action(action)
    copy = game.new_initial_state(state.to_dict())
    assert (copy.history(), openspiel.position(copy).ply) == ([], 3)
    assert openspiel.position(copy) == openspiel.position(state)


def test_pettingzoos_tictactoe_can_be_read_as_it_is_drawn():
    env = zoo("tictactoe")
    env.reset()
    for action in (1, 6):
        env.step(action)
    seen = env.last()[0]
    ours = pettingzoo.position(seen, as_drawn=True)
    assert (ours.diagram, pettingzoo.action(ours, "b3")) == ("..O/X../...", 3)
    np.testing.assert_equal(pettingzoo.observation(ours, as_drawn=True), seen)


def test_the_openspiel_bot_plays_perfectly():
    def returns(name, second):
        bots = [openspiel.Bot(Agent(time_limit=60)), second]
        return pyspiel.evaluate_bots(pyspiel.load_game(name).new_initial_state(), bots, 0)

    perfect = openspiel.Bot(Agent(time_limit=60))
    assert returns("tic_tac_toe", perfect) == [0, 0]
    assert returns("mnk(m=4,n=3,k=3)", perfect) == [1, -1]
    assert returns("mnk(m=4,n=3,k=3)", pyspiel.make_uniform_random_bot(1, 0)) == [1, -1]
    with pytest.raises(GameError, match="wrap"):
        openspiel.game(pyspiel.load_game("gomoku(wrap=true)"))
    with pytest.raises(GameError, match="'chess' is not"):
        openspiel.game(pyspiel.load_game("chess"))


@pytest.mark.parametrize("rules", [{}, {"rows": 3, "columns": 5, "inarow": 3}])
def test_connectx_agrees(kaggle, rules):
    env, choose, winners = kaggle.make("connectx", rules), random.Random(3).choice, set()
    for _ in range(10):
        env.reset()
        ours = connectx.game(env.configuration).position()
        while not ours.is_over:
            mover, board = env.state[ours.ply % 2], env.state[0].observation.board
            assert mover.status == "ACTIVE"
            observation, configuration = connectx.arguments(ours)
            assert (observation.board, observation["mark"]) == (board, mover.observation.mark)
            assert configuration.items() <= env.configuration.items()
            assert ours.legal_actions == [c for c in range(configuration.columns) if not board[c]]
            action = choose(ours.legal_actions)
            env.step([action, action])
            ours = ours.step(action)
            assert connectx.position(env.state[0].observation, env.configuration) == ours
        assert env.done
        assert [agent.reward for agent in env.state] == RETURNS[ours.winner]
        winners.add(ours.winner)
    assert winners >= {"X", "O"}


def test_the_connectx_agent_wins_a_won_game(kaggle):
    env = kaggle.make("connectx", {"rows": 4, "columns": 5, "inarow": 3}, debug=True)
    assert inarow.solve(connectx.game(env.configuration)).value == "win"
    assert [agent.reward for agent in env.run([connectx.agent(), "negamax"])[-1]] == [1, -1]


def test_the_connectx_agent_answers_where_nothing_can_be_proved():
    observation, configuration = connectx.arguments(inarow.Game("connect4", size="9x9").position())
    with mock.patch.object(Agent, "choose", autospec=True, side_effect=Agent.choose) as choose:
        assert connectx.agent()(observation, {**configuration, "actTimeout": 0.2}) in range(9)
    assert choose.call_args.kwargs["time_limit"] == pytest.approx(0.15)


def test_a_kaggle_agent_can_be_measured(kaggle):
    theirs = kaggle.make("connectx").agents["negamax"]
    game = inarow.Game("connect4", size="5x4")
    found = inarow.measure(
        game, lambda p: theirs(*connectx.arguments(p)), count=100, plies=(12, 19)
    )
    assert (found.illegal, found.overall.rate > found.overall.random_rate) == (0, True)
