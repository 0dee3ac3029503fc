"""Who is in which group."""

from collections import defaultdict
from pathlib import Path

from arena_grader.formats.errors import ArenaError
from arena_grader.formats.tables import read_table, squashed
from arena_grader.gradebook.people import Person
from arena_grader.lms.columns import Columns, header_merit


def read_members(path: Path) -> list[Person]:
    """Read a table of students and groups, and return everyone who is in a group."""
    columns = Columns(read_table(path, header_merit))
    if "group" not in columns.places:
        raise columns.lacks(path, "groups (such as group, group_name, team or 小组)")
    if not (columns.has_ids or columns.places.keys() & {"name", "last"}):
        raise columns.lacks(path, "students' ids or names")
    members = [columns.person(row) for _, row in columns.student_rows()]
    if not (members := [person for person in members if person.group]):
        raise ArenaError(f"{path} puts nobody in a group")
    return members


class Groups:
    """The class's groups, by student and by name."""

    def __init__(self, of: dict[str, str], is_given: bool = False) -> None:
        # Each student's group. Names that differ only in case are one, as it is first spelt.
        spellings: dict[str, str] = {}
        self.of = {who: spellings.setdefault(group.casefold(), group) for who, group in of.items()}
        self.is_given = is_given  # for this download, and not only on the roster
        self._names: dict[str, set[str]] = defaultdict(set)
        for group in self.of.values():
            self._names[squashed(group)].add(group)

    def named(self, name: str) -> set[str]:
        """Return the groups that a name may mean, since an LMS drops its spaces and punctuation."""
        found = self._names.get(squashed(name), set()) if squashed(name) else set()
        return found & {name} or found

    def members(self, group: str) -> list[str]:
        """List a group's students."""
        return sorted(student for student, theirs in self.of.items() if theirs == group)
