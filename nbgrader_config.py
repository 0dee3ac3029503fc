"""Settings that both `nbgrader` and `arena` read. These override those in Jupyter's own folders."""

from pathlib import Path

c = get_config()  # noqa: F821
root = Path(__file__).resolve().parent

c.CourseDirectory.course_id = "lambda_arena"
c.CourseDirectory.root = str(root)

# Left unset, nbgrader makes a world-writable system folder.
# On a JupyterHub that names its own exchange, delete both lines.
c.Exchange.root = str(root / "exchange")
c.Exchange.cache = str(root / ".arena" / "exchange-cache")

c.ClearSolutions.code_stub = {
    "python": "# TODO: your code here. 在这里写你的代码。\nraise NotImplementedError"
}

# What students read: "en", "zh" or "both". Run `arena build` after changing it.
c.Arena.language = "both"

# The zone for times that name none, such as those in a Blackboard download.
# c.Arena.timezone = "Asia/Shanghai"

# Past the grace period, each day begun since the deadline takes this share of the points earned.
# c.Arena.late_policy = {"grace_minutes": 15, "percent_per_day": 10}
c.AssignLatePenalties.plugin_class = "arena_grader.stock.LatePolicy"

# Formgrader's buttons do what `arena build`, `arena grade` and `arena feedback` do.
c.GenerateAssignment.exporter_class = "arena_grader.api.formgrader.Handouts"
c.Autograde.exporter_class = "arena_grader.api.formgrader.Grades"
c.GenerateFeedback.exporter_class = "arena_grader.api.formgrader.FeedbackPages"
