"""What the user is told when something is wrong."""


class ArenaError(Exception):
    """A problem that the user can mend. The command prints it as one line."""


def printable(text: str) -> str:
    """Replace each control character by "?", so that a student's text cannot steer a terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)
