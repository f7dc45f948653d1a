"""The syntax of one function of the project. It is parsed again only when its own lines change."""

import ast
import functools
import io
from types import CodeType

from dagwright.host.importer import source_of
from dagwright.host.sites import path_of

type Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


class FunctionSyntax:
    def __init__(self, definition: Definition) -> None:
        nodes = list(ast.walk(definition))
        nested = {
            id(inner)
            for node in nodes[1:]
            if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))
            for inner in ast.walk(node)
        }
        self.last_line = definition.end_lineno or definition.lineno
        self.calls = [node for node in nodes if isinstance(node, ast.Call)]
        self.results: list[ast.expr] = (
            [definition.body]
            if isinstance(definition, ast.Lambda)
            else [n.value for n in nodes if isinstance(n, ast.Return) and n.value and id(n) not in nested]
        )
        self.tested = {
            name.id
            for node in nodes
            if isinstance(node, (ast.If, ast.IfExp, ast.Match))
            for name in ast.walk(node.subject if isinstance(node, ast.Match) else node.test)
            if isinstance(name, ast.Name)
        }
        """The variables that decide which way it goes."""
        self.assigned: dict[str, list[tuple[str, ast.expr] | None]] = {}
        """For each local, what it "is", is an "item" of, or "holds" as a list. None where that cannot be said."""
        sources = {id(target): source for node in nodes for target, source in _assignments(node)}
        for node in nodes[1:]:
            if isinstance(node, ast.Name) and (isinstance(node.ctx, ast.Store) or id(node) in sources):
                self.assigned.setdefault(node.id, []).append(sources.get(id(node)))
            elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)):
                for parameter in (*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs):
                    self.assigned.setdefault(parameter.arg, []).append(None)


def _assignments(node: ast.AST) -> list[tuple[ast.AST, tuple[str, ast.expr]]]:
    match node:
        case ast.Assign(targets, value):
            return [(target, ("is", value)) for target in targets]
        case ast.AnnAssign(target, value=ast.expr() as value) | ast.NamedExpr(target, value):
            return [(target, ("is", value))]
        case ast.For(target, value) | ast.comprehension(target, value):
            return [(target, ("item", value))]
        case ast.Call(ast.Attribute(target, "append" | "extend" | "add"), [value]):
            return [(target, ("holds", value))]
        case ast.AugAssign(target, ast.Add(), ast.List() as value):
            return [(target, ("holds", value))]
        case _:
            return []


@functools.lru_cache(maxsize=16)
def _lines(text: str) -> list[str]:
    return io.StringIO(text, newline=None).readlines()


@functools.lru_cache(maxsize=16)
def _definitions(text: str) -> list[Definition]:
    kinds = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
    return [node for node in ast.walk(ast.parse(text)) if isinstance(node, kinds)]


@functools.lru_cache(maxsize=8192)
def _syntax(text: str, name: str, line: int) -> FunctionSyntax | None:
    found = [
        node
        for node in _definitions(text)
        if getattr(node, "name", "<lambda>") == name
        and min(each.lineno for each in (node, *getattr(node, "decorator_list", ()))) == line
    ]
    return FunctionSyntax(found[0]) if len(found) == 1 else None


class Functions:
    """The functions of one run."""

    def __init__(self) -> None:
        self._lines: dict[str, list[str]] = {}
        self._known: dict[int, tuple[FunctionSyntax | None, int]] = {}

    def syntax_of(self, code: CodeType) -> tuple[FunctionSyntax | None, int]:
        """With the number to add to its lines."""
        if id(code) not in self._known:
            self._known[id(code)] = self._read(code)
        return self._known[id(code)]

    def _read(self, code: CodeType) -> tuple[FunctionSyntax | None, int]:
        path, first = path_of(code), code.co_firstlineno
        if path not in self._lines:
            self._lines[path] = _lines(source_of(path) or "")
        last = max(end or 0 for _, end, _, _ in code.co_positions())
        own = "".join(self._lines[path][first - 1 : last])
        try:
            return _syntax(("if 1:\n" if own[:1].isspace() else "\n") + own, code.co_name, 2), first - 2
        except SyntaxError:
            # The lines of a lambda are seldom a statement.
            return _syntax("".join(self._lines[path]), code.co_name, first), 0
