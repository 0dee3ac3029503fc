"""The words of a check's report: each message of verdicts.toml is an attribute."""

from lambda_arena.text.messages import Messages

__getattr__ = Messages("checks/verdicts.toml").__getattr__
