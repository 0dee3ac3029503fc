"""What the user is told when something is wrong."""


class ArenaError(Exception):
    """A problem that the user can mend. The command prints it as one line."""


def printable(text: str) -> str:
    """A student's file name must not steer the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)
