"""The known mistakes, by name: the checks' own, and those of each game that is here."""

from lambda_arena.text.messages import Messages

MISTAKES = Messages("*/hints.toml")
