"""A list of passages, from the text that a spreadsheet's cell holds in its place."""

import ast
import json
import re
import warnings
from contextlib import suppress
from typing import Any

_STRING = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\""""
# NumPy writes only white space between two items, so Python would read its strings as one.
_ITEM_END = re.compile(rf"""({_STRING}|\}})(\s++(?=['"{{]))?""")
_STARTS_A_LIST = re.compile(r"""\s*\[\s*(?:['"{\]]|\[\s*\{|\(?Document\()""")
# DeepEval joins passages with bars. Those of a Markdown table have spaces or dashes beside them.
_BAR = re.compile(r"(?<=[^\s|:-])\|(?=[^\s|:-])")


def passages_in(cell: str, *, barred: bool = False) -> list[Any] | str:
    """The list that JSON, pandas, NumPy or LangChain spelled so; any other text as it is."""
    if _STARTS_A_LIST.match(cell):
        with suppress(ValueError, RecursionError):
            return list(json.loads(cell))
        with (
            suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError),
            warnings.catch_warnings(action="ignore"),  # of escapes that Python doesn't know
        ):
            code = _ITEM_END.sub(lambda end: f"{end[1]}," if end[2] else end[1], cell.strip())
            if isinstance(tree := ast.parse(code, mode="eval").body, ast.List):
                return list(map(_passage, tree.elts))
    return _BAR.split(cell) if barred and _BAR.search(cell) else cell


def _passage(node: ast.expr) -> Any:
    """Nothing is run: of `Document(page_content='…')`, only that literal is read."""
    if isinstance(node, ast.Tuple):
        return list(map(_passage, node.elts))
    for keyword in node.keywords if isinstance(node, ast.Call) else ():
        if keyword.arg == "page_content":
            return {keyword.arg: ast.literal_eval(keyword.value)}
    return ast.literal_eval(node)
