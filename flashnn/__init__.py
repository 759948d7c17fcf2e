"""Learn neural networks from flashcards in the terminal."""

__version__ = "0.1.0"
