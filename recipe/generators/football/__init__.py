"""Questions about American football games, from labelled reports and from invented ones."""

from .game import Game
from .questions import ask_about_game
from .reader import read_games
from .reports import generate_game

__all__ = ["Game", "ask_about_game", "generate_game", "read_games"]
