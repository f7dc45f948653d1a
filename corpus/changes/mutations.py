"""The places where Python source can be changed in one thing, found by Python's own parser."""

import ast
import json

_SWAPS = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Eq: ast.NotEq, ast.Gt: ast.Lt, ast.Lt: ast.Gt}


def _variants(node: ast.AST) -> list[str]:
    match node:
        case ast.Constant(bool(value)):
            return [repr(not value)]
        case ast.Constant(int(value)):
            return [repr(value + 1)]
        case ast.Constant(str(value)):
            return [repr(value + "x")]
        case ast.BinOp(left, op, right) if type(op) in _SWAPS:
            return [f"({ast.unparse(ast.BinOp(left, _SWAPS[type(op)](), right))})"]
        case ast.Compare(left, [op], others) if type(op) in _SWAPS:
            return [f"({ast.unparse(ast.Compare(left, [_SWAPS[type(op)]()], others))})"]
        case ast.Call(function, given, [_, *_] as named):
            return [ast.unparse(ast.Call(function, given, named[:-1]))]
        case ast.Expr(ast.Call() | ast.BinOp()):
            return ["pass"]
        case _:
            return []


def mutations(text: str) -> str:
    """Each as its start, its end and the new text. Offsets count the bytes of UTF-8."""
    starts = [0]
    for line in text.encode().splitlines(keepends=True):
        starts.append(starts[-1] + len(line))
    found, nodes = [], [ast.parse(text)]
    for node in nodes:
        if isinstance(node, ast.JoinedStr) or (
            isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        ):
            continue
        nodes += ast.iter_child_nodes(node)
        for variant in _variants(node):
            start, end = (
                starts[node.lineno - 1] + node.col_offset,
                starts[node.end_lineno - 1] + node.end_col_offset,
            )
            found.append((start, end, variant))
    return json.dumps(found)


def reprinted(text: str) -> str:
    return ast.unparse(ast.parse(text))
