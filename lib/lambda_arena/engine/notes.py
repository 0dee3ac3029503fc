"""What grading says about a file: each message of notes.toml is an attribute."""

from lambda_arena.text.messages import Messages

STOPS = Messages("engine/stops.toml")
__getattr__ = Messages("engine/notes.toml").__getattr__
