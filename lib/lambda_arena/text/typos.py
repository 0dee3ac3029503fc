"""What to type where Python cannot read a line."""

from lambda_arena.text import Text

AT = Text(
    "Line {line}, character {column}, has a syntax error: `{text}`. {advice}",
    "第 {line} 行第 {column} 个字符处有语法错误：`{text}`。{advice}",
)

LOOKALIKE = Text(
    "Python cannot read `{character}` ({code}). Switch to English input and type `{plain}` instead.",
    "Python 不认识 `{character}`（{code}）。请切换到英文输入法，改成半角的 `{plain}` 即可。",
)
FOREIGN = Text(
    "Python cannot read `{character}` ({code}). Delete it, or put it inside quotes.",
    "Python 不认识 `{character}`（{code}）。请删掉它，或者把它放进引号里。",
)
ODD_SPACE = Text(
    "□ marks a special space ({code}). Delete it and type an ordinary space, with English input.",
    "□ 处是一个特殊空格（{code}）。请删掉它，在英文输入法下重新输入空格。",
)
INVISIBLE = Text(
    "□ marks an invisible character ({code}). Delete it, or type the line again.",
    "□ 处有一个看不见的字符（{code}）。请删掉它，或者重新输入这一行。",
)
TAB = Text(
    "□ marks a tab (U+0009), but other lines use spaces. Delete it and type four spaces for each level.",
    "□ 处是制表符（Tab，U+0009），而其他行用的是空格。请删掉它，每层缩进输入四个空格。",
)
COLON = Text("Type a colon `:` at the end of the line.", "请在行末加上英文冒号 `:`。")
UNCLOSED = Text(
    "A `{opener}` is not closed. Type `{closer}` where it should end.",
    "有一个 `{opener}` 没有闭合。请在它结束的地方补上 `{closer}`。",
)
UNOPENED = Text(
    "This `{closer}` closes nothing. Delete it, or type the bracket that opens it.",
    "这个 `{closer}` 没有配对的左括号。请删掉它，或者补上左括号。",
)
INDENT = Text(
    "The indentation does not fit. Line it up with its block: four spaces for each level.",
    "缩进不对。请把这一行与所在的代码块对齐，每层缩进四个空格。",
)
OTHER = Text(
    'Python says "{complaint}". Look there for something missing, extra or misspelt, and type it again.',
    "Python 的提示是“{complaint}”。请看看这里是否漏写、多写或拼错了什么，然后重新输入。",
)

# By a pattern for Python's own message
BY_COMPLAINT = {
    "unterminated triple": Text(
        "A string in triple quotes is not closed. Type the same three quotes at its end.",
        "三引号字符串没有闭合。请在它的末尾补上同样的三个引号。",
    ),
    "unterminated (f-)?string": Text(
        "A string is not closed. Type the same quote at its end as at its start.",
        "字符串没有闭合。请在它的末尾补上与开头相同的引号。",
    ),
    "expected an indented block": Text(
        "A line that ends in `:` needs a line below it that is indented by four more spaces.",
        "以 `:` 结尾的行，下面必须有一行比它多缩进四个空格的代码。",
    ),
    "outside (async )?function": Text(
        "This line is outside its function. Type spaces before it, to line it up with the function's body.",
        "这一行跑到函数外面了。请在行首补上空格，让它与函数体对齐。",
    ),
    "outside loop|not properly in loop": Text(
        "`break` and `continue` work only in a loop. Indent this into one, or type `return` to leave.",
        "`break` 和 `continue` 只能用在循环里。请把它缩进到循环内；想退出函数，请改用 `return`。",
    ),
    "global declaration": Text(
        "Move the `global` line to the top of the function, above any use of its names.",
        "请把 `global` 这一行移到函数的最前面，先声明，再使用。",
    ),
    "meant '=='": Text(
        "To compare, type `==`. To assign, put a name on the left of `=`.",
        "比较是否相等，请用 `==`；如果是赋值，`=` 的左边必须是变量名。",
    ),
    "forgot a comma": Text(
        "Something is missing between two values. Type a comma `,` or an operator.",
        "两个值之间少了东西。请补上英文逗号 `,` 或运算符。",
    ),
}
