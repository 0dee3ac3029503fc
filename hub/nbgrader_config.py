"""What every user of the hub shares. install.sh puts it in both environments' etc/jupyter/."""

import sys
from pathlib import Path

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "lambda_arena"
c.Exchange.root = str(Path(sys.prefix).parent / "exchange")
