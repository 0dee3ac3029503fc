"""An empty gradebook. Import this late: nbgrader takes seconds to load."""

import sqlite3
from contextlib import closing
from pathlib import Path

from alembic.script import ScriptDirectory
from nbgrader.api import Base
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import create_engine, text


def create_gradebook(path: Path) -> None:
    """Make nbgrader's tables in an empty database, without needing `alembic` on PATH."""
    engine = create_engine("sqlite://")  # made in memory, then copied in one transaction
    with engine.begin() as connection:
        Base.metadata.create_all(connection)
        connection.execute(text("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)"))
        head = ScriptDirectory(ALEMBIC_DIR).get_current_head()
        connection.execute(text("INSERT INTO alembic_version VALUES (:head)"), {"head": head})
    with closing(engine.raw_connection()) as memory, closing(sqlite3.connect(path)) as db:
        if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
            memory.backup(db)
    engine.dispose()
