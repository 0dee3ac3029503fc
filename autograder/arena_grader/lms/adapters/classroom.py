"""GitHub Classroom: its roster. The work comes as a folder for each student."""

from collections.abc import Sequence

from arena_grader.formats.tables import squashed
from arena_grader.gradebook.people import Person
from arena_grader.lms.adapter import Adapter, Sheet


class Classroom(Adapter):
    """Reads a GitHub Classroom roster."""

    name = "GitHub Classroom"
    has_nicknames = True  # `name` is whatever the student's profile says

    def claim(self, sheet: Sheet) -> bool:
        """Know it by its columns `identifier` and `github_username`."""
        titles = list(map(squashed, sheet.titles))
        if not {"identifier", "githubusername"} <= set(titles):
            return False
        sheet.places |= {"id": titles.index("identifier"), "github": titles.index("githubusername")}
        return True

    def amend(self, sheet: Sheet, row: Sequence[str], person: Person) -> None:
        """Read the identifier as a student number, an email or a name: the instructor chose."""
        identifier = sheet.get(row, "id")
        person.aliases = [alias for alias in person.aliases if alias[0] != "name"]
        if "@" in identifier:
            person.email = identifier
            person.aliases.append(("email", identifier))
        elif identifier:
            person.aliases.append(("name", identifier))
        if " " in identifier:
            person.id = sheet.get(row, "github") or identifier
            last, comma, first = identifier.partition(", ")
            first, _, last = (first, comma, last) if comma else identifier.rpartition(" ")
            person.first_name, person.last_name = first, last


ADAPTER = Classroom()
