"""Words for a student, in English and Simplified Chinese. Each package holds its own as TOML."""

from lambda_arena.aliases import ALIASES
from lambda_arena.text.setting import CourseLanguage, Language, course_language, first_language
from lambda_arena.text.words import Text, as_html, listed

__all__ = [
    "CourseLanguage",
    "Language",
    "Text",
    "as_html",
    "course_language",
    "first_language",
    "listed",
]
__getattr__ = ALIASES.forwarder(__name__)
