"""What grading says about a file: each message of notes.toml is an attribute."""

from lambda_arena.text.messages import Messages

STOPS = Messages("marking/stops.toml")
__getattr__ = Messages("marking/notes.toml").__getattr__
