"""Blackboard: its download of attempts."""

from datetime import datetime, tzinfo
from itertools import takewhile

from arena_grader.gradebook.people import Person
from arena_grader.lms.adapter import Adapter, Download, Matches


class Blackboard(Adapter):
    name = "Blackboard"
    pattern = r"(?P<name>.+)_attempt_(?P<order>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
    looseness = 1
    has_local_times = True

    def sort(self, download: Download, matches: Matches, zone: tzinfo | None) -> None:
        names = [match["name"].split("_")[:-1] for _, match in matches]
        title = list(takewhile(lambda words: len(set(words)) == 1, zip(*names, strict=False)))
        for item, match in matches:
            # Both the title and the user name may hold underscores: offer the roster every cut.
            words = match["name"].split("_")
            logins = ["_".join(words[start:]) for start in range(1, len(words))] or words
            aliases = [(kind, login) for kind in ("login", "mailbox") for login in logins]
            try:
                local = datetime.strptime(match["order"], "%Y-%m-%d-%H-%M-%S")
            except ValueError:
                download.strays.append(item.refused("its name holds no real time"))
                continue
            person = Person("_".join(words[len(title) :]), aliases)
            attempt = download.attempt(match["name"], person, match["order"])
            attempt.time = local.replace(tzinfo=zone) if zone else local.astimezone()
            attempt.items.append(
                item.moved(match["file"], *item.parts[1:])
                if match["file"]
                else item.refused("it is Blackboard's receipt")
            )


ADAPTER = Blackboard()
