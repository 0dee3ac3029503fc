"""What grading says about a file: repairs, trouble, and why it cannot be graded."""

from lambda_arena.text import Text

# Repairs
ENCODING = Text(
    "The file was saved as {encoding}, not UTF-8.", "文件的编码是 {encoding}，不是 UTF-8。"
)
OLD_FORMAT = Text("The notebook was in an old format.", "笔记本的格式是旧版本的。")
UNLABELLED = Text(
    "Cells had lost their nbgrader metadata, and were recognised by content: {cells}.",
    "以下单元格的评分标记丢失或损坏，已按内容识别：{cells}。",
)
COPIED = Text("Cells were there more than once: {cells}.", "以下单元格出现了不止一次：{cells}。")
RESTORED = Text("Missing cells were put back: {cells}.", "以下单元格缺失，已补回：{cells}。")
EDITED = Text(
    "Locked cells had been edited, and were restored: {cells}.",
    "以下只读单元格被改动过，已还原：{cells}。",
)
RETYPED = Text(
    "Cells had been turned into another type: {cells}.", "以下单元格的类型被改过：{cells}。"
)
SKIPPED = Text(
    "Cells tagged skip-execution were run anyway: {cells}.",
    "以下单元格带有跳过执行的标签，仍已运行：{cells}。",
)
MOVED = Text(
    "Cells had been moved, and ran in their original order.",
    "单元格的位置被移动过，已按原来的顺序运行。",
)
GATHERED = Text(
    "Run from top to bottom, the notebook scores {before:g}. Its answers were gathered from "
    "wherever they were and run without the other code, which scores {after:g}.",
    "从上往下直接运行，这个笔记本得 {before:g} 分。"
    "把各处的答案收集起来、去掉其余代码后再运行，得 {after:g} 分。",
)
ISOLATED = Text(
    "Run as it is, the notebook scores {before:g}. The code with a syntax error was set aside, "
    "and the rest scores {after:g}.",
    "直接运行，这个笔记本得 {before:g} 分。把有语法错误的代码单独隔开后，其余部分得 {after:g} 分。",
)
VERSIONS = Text(
    "There was more than one version of {cells}. The one that scores best was graded.",
    "{cells} 有不止一个版本，已按得分最高的版本评分。",
)

# Not damage, but worth knowing
FOUND = Text("The work was found in {name}.", "作业是在 {name} 中找到的。")
RIVALS = Text("{name} was graded. Not graded: {others}.", "评分的是 {name}。未评分：{others}。")
ABSENT = Text("{name} was not handed in.", "没有提交 {name}。")
UNTOUCHED = Text(
    "No answer was written. Was the notebook saved?", "没有写任何答案。笔记本保存了吗？"
)
STOPPED = Text("In {cells}: {cause}", "在 {cells} 中：{cause}")
RAISED = Text(
    "the code raised {error} before any test ran it.", "代码还没被测试调用，就报了 {error}。"
)
SLIP = Text("{place}: {slip}", "{place}：{slip}")
IN_CELL = Text("In cell {number} ({name})", "第 {number} 个单元格（{name}）")
IN_OWN_CELL = Text("In cell {number}", "第 {number} 个单元格")
IN_FILE = Text("In {name}", "文件 {name}")
MORE_SLIPS = Text("Further syntax errors: {count}.", "另有 {count} 处语法错误。")
CAPITALS = Text(
    "The code defines `{typed}`, but the tests look for `{wanted}`. Capital letters matter: type `{wanted}`.",
    "代码里定义的是 `{typed}`，而测试要找的是 `{wanted}`。Python 区分大小写，请改成 `{wanted}`。",
)
UNDERSCORES = Text(
    "The code defines `{typed}`, but the tests look for `{wanted}`. "
    "Every underscore and capital letter matters: type `{wanted}`.",
    "代码里定义的是 `{typed}`，而测试要找的是 `{wanted}`。下划线和大小写都必须一致，请改成 `{wanted}`。",
)
MODEL_MARKERS = Text("The file has the markers of a model answer.", "文件里带有参考答案的标记。")
TOO_GENEROUS = Text(
    "{cell} gave more than its points, so it needs a manual grade.",
    "{cell} 给出的分数超过了满分，需要人工评分。",
)
LEFT_OUT = Text(
    "Files were too large or too many to use: {names}.", "以下文件太大或太多，没有使用：{names}。"
)
NO_TIME = Text("timestamp.txt was ignored: {reason}", "已忽略 timestamp.txt：{reason}")
MARKED_LATE = Text(
    "The LMS marked this as late but gave no time, so no penalty was worked out.",
    "教学平台将这份作业标记为迟交，但没有给出时间，因此未计算迟交扣分。",
)

# Why a cell was stopped, by the name of its error
STOPS = {
    "CpuLimit": Text(
        "the code ran out of CPU time. Is there an endless loop?",
        "代码用尽了 CPU 时间。是不是有死循环？",
    ),
    "WallLimit": Text("the code kept waiting, and was stopped.", "代码一直在等待，已被终止。"),
    "MemoryError": Text("the code ran out of memory.", "代码用尽了内存。"),
    "Crash": Text("the code ended or crashed Python.", "代码使 Python 退出或崩溃了。"),
    "Killed": Text("Python was ended from outside.", "Python 被外部终止了。"),
    "PermissionError": Text(
        "the code did something that grading forbids.", "代码做了评分时不允许的操作。"
    ),
    "SystemExit": Text("the code called exit().", "代码调用了 exit()。"),
    "InputAsked": Text(
        "the code called input(), but nobody types during grading.",
        "代码调用了 input()，但评分时没有人输入。",
    ),
    "SyntaxError": Text(
        "the code has a syntax error, so it could not run.",
        "代码有语法错误，无法运行。",
    ),
}
STOPS["EndlessLoop"] = STOPS["CpuLimit"]
STOPS["IndentationError"] = STOPS["TabError"] = STOPS["SyntaxError"]

# Why a file cannot be graded
EMPTY = Text("{name} is empty.", "{name} 是空文件。")
TOO_BIG = Text(
    "{name} is over {limit} MB. Clear its outputs and save it.",
    "{name} 超过了 {limit} MB。请清除输出后重新保存。",
)
TOO_DEEP = Text(
    "{name} is nested over {limit} levels deep, or has too many parts.",
    "{name} 的嵌套超过了 {limit} 层，或者内容过于繁多。",
)
CUT_OFF = Text(
    "{name} is cut off or damaged, at line {line}.", "{name} 不完整或已损坏，问题出在第 {line} 行。"
)
CONFLICT = Text(
    "{name} holds an unresolved git merge conflict.", "{name} 里有未解决的 git 合并冲突。"
)
OTHER_KIND = Text("{name} is not a notebook: it is {kind}.", "{name} 不是笔记本文件，而是 {kind}。")
NO_CELLS = Text("{name} has no cells.", "{name} 里没有任何单元格。")
OTHER_WORK = Text("{name} holds none of this problem's answers.", "{name} 里没有这道题的答案。")
NOTHING = Text(
    "No notebook or .py file was handed in. Found: {names}.",
    "没有提交笔记本或 .py 文件。找到的文件：{names}。",
)
LOCKED = Text("A file could not be opened: {reason}.", "有文件无法打开：{reason}。")
DEFEATED = Text(
    "The grader failed on this submission: {error}.", "评分程序无法处理这份作业：{error}。"
)
