"""The words of a check's report."""

from lambda_arena.text import Text

PASSED = Text("Passed", "通过")
WRONG = Text("Not right yet", "还不对")
NOT_STARTED = Text("Not started", "尚未开始")
NOT_RUN = Text("Not run yet", "尚未运行")
PARTLY = Text("Partly right", "部分正确")

CALL = Text("call", "调用")
CHECKED = Text("checked", "检查")
EXPECTED = Text("expected", "应为")
ACTUAL = Text("actual", "实为")
ERROR = Text("error", "报错")
YOUR_LINE = Text("your line", "代码")
HINT = Text("hint", "提示")

METHOD = Text("Method", "方法")
STATUS = Text("Visible checks", "可见测试")
POINTS = Text("Points", "分值")
PROGRESS = Text(
    "{earned} of {total} points belong to methods that pass their visible checks. "
    "Hidden checks test the same rules with other numbers.",
    "已通过可见测试的方法共计 {earned} 分（满分 {total} 分）。隐藏测试考查同样的规则，只是换了数据。",
)
