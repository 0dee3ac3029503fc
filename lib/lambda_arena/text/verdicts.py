"""The words of a check's report."""

from lambda_arena.text import Text

PASSED = Text("Passed", "通过")
WRONG = Text("Not right yet", "还不对")
NOT_STARTED = Text("Not started", "尚未开始")
NOT_RUN = Text("Not run yet", "尚未运行")
CELL_NOT_RUN = Text("Your answer cell did not run", "答题单元格没有运行成功")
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

MISSPELT = Text(
    "You wrote `{typed}`, but the name must be `{wanted}`. Capitals and underscores count.",
    "你写的是 `{typed}`，但名字必须是 `{wanted}`。大小写和下划线都要一致。",
)
CELL_FAILED = Text(
    "The cell with `{name}` did not run. {why} Mend it, and run that cell again.",
    "`{name}` 所在的单元格没有运行成功。{why}改好后请重新运行那个单元格。",
)
RAISED_AT = Text(
    "Line {number}, `{line}`, raised {error}.", "第 {number} 行 `{line}` 报错了：{error}。"
)
RAISED = Text("It raised {error}.", "它报错了：{error}。")
NO_LONGER_DEFINED = Text(
    "The cell that defined `{name}` no longer does. Check the name's spelling, capitals included.",
    "原先定义 `{name}` 的单元格里已经没有这个名字了。请检查拼写，注意大小写。",
)
MEDDLED = Text(
    "This work may interfere with the checks, so a person should look: {sign}",
    "这份作业可能干扰了测试，需要人工查看：{sign}",
)
SILENT = Text("{cells} did not report as they should.", "{cells} 没有正常汇报结果。")
ALTERED = Text("it changed the checking code.", "它改动了测试所用的代码。")
REACHES = Text("it has `{line}`.", "其中有 `{line}`。")
KILLED = Text(
    "Grading was ended from outside, again and again, as when the machine is short of memory. "
    "The next `arena grade` tries this work again.",
    "评分进程多次被外部终止，可能是机器内存不足。下次运行 `arena grade` 时会重新评这份作业。",
)
