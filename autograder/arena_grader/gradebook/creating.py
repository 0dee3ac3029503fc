"""An empty gradebook. Import this late: nbgrader takes seconds to load."""

from pathlib import Path

from alembic.script import ScriptDirectory
from nbgrader.api import Base
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import create_engine, inspect, text


def create_gradebook(path: Path) -> None:
    """Do what nbgrader would, without needing `alembic` on PATH."""
    engine = create_engine(f"sqlite:///{path}")
    with engine.begin() as connection:
        if not inspect(connection).get_table_names():
            connection.exec_driver_sql("BEGIN")
            Base.metadata.create_all(connection)
            connection.execute(
                text("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)")
            )
            head = ScriptDirectory(ALEMBIC_DIR).get_current_head()
            connection.execute(text("INSERT INTO alembic_version VALUES (:head)"), {"head": head})
    engine.dispose()
