"""Positions from, and agents for, PettingZoo, OpenSpiel and Kaggle's ConnectX.

In all three the first player is X here, and the tool's actions are a `Position`'s actions,
unless PettingZoo's tic-tac-toe is read `as_drawn`.
"""
