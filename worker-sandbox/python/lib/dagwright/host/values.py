"""What an expression in a task's function holds, as far as can be told without running any of it."""

import ast
import inspect
from contextlib import suppress
from types import FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

from dagwright.host.function_syntax import Functions
from dagwright.host.sites import is_users, path_of

COMPUTED = "*"
"""`COMPUTED` in `core/mentions/mention.ts`."""

_MAX_DEPTH = 6
_MAX_STEPS = 5000

type Place = tuple[str, int, int | None, int, int | None]


class Value(NamedTuple):
    value: Any
    literal: Place | None = None
    """The expression that makes it, where that is in a function."""
    name: Place | None = None
    """The use of the variable through which it was reached."""
    through: tuple[tuple[Place, Place | None], ...] = ()
    """Each variable on the way, with its function if it is local."""


UNKNOWN = Value(COMPUTED)


def member_of(owner: Any, name: str) -> Any:
    found = inspect.getattr_static(owner, name, COMPUTED)
    if isinstance(found, staticmethod):
        return found.__func__
    found = found.__func__ if isinstance(found, classmethod) else found
    is_own = isinstance(owner, ModuleType) or (
        not isinstance(owner, type) and inspect.getattr_static(type(owner), name, None) is None
    )
    return MethodType(found, owner) if isinstance(found, FunctionType) and not is_own else found


def users_function(value: Any) -> FunctionType | None:
    value = value.__func__ if isinstance(value, MethodType) else value
    value = inspect.unwrap(value) if isinstance(value, FunctionType) else None
    return value if isinstance(value, FunctionType) and is_users(value.__code__) else None


def closure_of(function: FunctionType) -> dict[str, Any]:
    found = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):
            found[name] = cell.cell_contents
    return found


def items_of(values: list[Value]) -> list[Value]:
    """Each list among them gives way to what it holds."""
    found: list[Value] = []
    for each in values:
        if type(each.value) not in (list, tuple):
            found.append(each)
            continue
        items = [item if isinstance(item, Value) else Value(item) for item in each.value]
        found += [item._replace(through=item.through + each.through) for item in items]
    return found


class Reading:
    """What all the calls that start from one task share."""

    def __init__(self, functions: Functions) -> None:
        self.functions = functions
        self.steps_left = _MAX_STEPS
        self.is_steered = False
        """Whether something that is fixed for this task decides which way the code goes."""


class Call:
    """One call of a function of the project, with what is known of its arguments."""

    def __init__(
        self, function: FunctionType, given: dict[str, list[Value]], reading: Reading, depth: int = 0
    ) -> None:
        self.function, self._reading, self._depth = function, reading, depth
        self.syntax, self._shift = reading.functions.syntax_of(function.__code__)
        self._given = {name: [Value(value)] for name, value in closure_of(function).items()} | given
        self._resolving: set[str] = set()
        if self.syntax and any(
            self._given.get(name, [UNKNOWN])[0][0] is not COMPUTED for name in self.syntax.tested
        ):
            reading.is_steered = True

    def results(self) -> list[Value]:
        return [value for node in self.syntax.results for value in self.values(node)] if self.syntax else []

    def callees(self, node: ast.Call) -> list[Any]:
        return [each.value for each in self.values(node.func) if users_function(each.value)]

    def enter(self, callee: Any, node: ast.Call) -> Call | None:
        function = users_function(callee)
        if not function or self._depth == _MAX_DEPTH:
            return None
        code = function.__code__
        names = code.co_varnames[: code.co_argcount]
        defaults = dict(zip(names[::-1], (function.__defaults__ or ())[::-1], strict=False))
        given = {name: [Value(value)] for name, value in (defaults | (function.__kwdefaults__ or {})).items()}
        receiver = [[Value(callee.__self__)]] if isinstance(callee, MethodType) else []
        is_spread = any(isinstance(each, ast.Starred) for each in node.args)
        if is_spread or any(each.arg is None for each in node.keywords):
            given = {}
        given |= zip(
            names, receiver + ([] if is_spread else [self.values(each) for each in node.args]), strict=False
        )
        given |= {each.arg: self.values(each.value) for each in node.keywords if each.arg}
        return Call(function, given, self._reading, self._depth + 1)

    def values(self, node: ast.expr) -> list[Value]:
        """Each thing that an expression may be. A string has `COMPUTED` for each part that is not known."""
        self._reading.steps_left -= 1
        match node if self._reading.steps_left > 0 else None:
            case ast.Constant(value):
                return [Value(value, self._place(node))]
            case ast.Name(name):
                use = (self._place(node), self._scope_of(name))
                found = [each._replace(through=(*each.through, use)) for each in self._variable(name)]
                is_argument = name in self._given and found[0].literal
                return found if is_argument or len(found) > 1 else [found[0]._replace(name=self._place(node))]
            case ast.Attribute(owner, name):
                at = self._place(node)
                return [
                    Value(member_of(each.value, name), None, at, ((at, None),)) for each in self.values(owner)
                ]
            case ast.List(parts) | ast.Tuple(parts) | ast.Set(parts):
                return [Value(items_of([each for part in parts for each in self.values(part)]))]
            case ast.ListComp(part):
                return [Value(self.values(part))]
            case ast.Dict(_, parts):
                return [Value(dict(enumerate(each for part in parts for each in self.values(part))))]
            case ast.IfExp(_, one, other) | ast.BoolOp(ast.Or(), [one, other]):
                return self.values(one) + self.values(other)
            case ast.Starred(part) | ast.FormattedValue(part, -1, None):
                return self.values(part)
            case ast.JoinedStr(parts):
                return self._joined(node, parts)
            case ast.BinOp(left, ast.Add(), right):
                return self._joined(node, [left, right])
            case ast.Subscript(table, key) | ast.Call(ast.Attribute(table, "get"), [key]):
                return self._entries(table, key)
            case ast.Call(ast.Attribute(table, "get"), [key, default]):
                return self._entries(table, key) + self.values(default)
            case ast.Call(ast.Attribute(ast.Name("random"), "choice"), [options]):
                return items_of(self.values(options))
            case ast.Call() as made:
                calls = [self.enter(callee, made) for callee in self.callees(made)]
                return [each for call in calls if call for each in call.results()] or [UNKNOWN]
            case _:
                return [UNKNOWN]

    def _variable(self, name: str) -> list[Value]:
        sources = self.syntax.assigned.get(name, []) if self.syntax else []
        code = self.function.__code__
        if name in self._resolving or None in sources:
            return [UNKNOWN]
        if name not in self._given and name not in code.co_varnames + code.co_cellvars and not sources:
            return [Value(self.function.__globals__.get(name, COMPUTED))]
        self._resolving.add(name)
        found = list(self._given.get(name, []))
        for how, node in filter(None, sources):
            values = self.values(node)
            if how == "item":
                values = items_of([each if type(each.value) in (list, tuple) else UNKNOWN for each in values])
            found += [Value(items_of(values))] if how == "holds" else values
        self._resolving.remove(name)
        # In `id = id + "_x"`, the first value is only a part of the one that is used.
        is_built_up = any(
            isinstance(node, (ast.BinOp, ast.JoinedStr)) for _, node in filter(None, sources[1:])
        ) and any(
            isinstance(each, ast.Name) and each.id == name
            for _, node in filter(None, sources)
            for each in ast.walk(node)
        )
        return [UNKNOWN] if is_built_up or not found else found

    def _joined(self, node: ast.expr, parts: list[ast.expr]) -> list[Value]:
        texts = [""]
        for values in map(self.values, parts):
            ends = [str(each.value) if type(each.value) in (str, int) else COMPUTED for each in values]
            # Two parts that both vary may never meet in some of their pairings.
            texts = [
                text + end
                for text in texts
                for end in (ends if len(texts) == 1 or len(ends) == 1 else [COMPUTED])
            ]
        return [Value(text, self._place(node)) for text in texts]

    def _entries(self, table: ast.expr, key: ast.expr) -> list[Value]:
        keys = [each.value for each in self.values(key) if isinstance(each.value, str)]
        found: list[Any] = []
        for rows in [each.value for each in self.values(table) if type(each.value) is dict]:
            known = [rows[each] for each in keys if each in rows]
            self._reading.is_steered |= not known and not isinstance(table, ast.Dict)
            found += known or rows.values()
        return [each if isinstance(each, Value) else Value(each) for each in found] or [UNKNOWN]

    def _scope_of(self, name: str) -> Place | None:
        code = self.function.__code__
        if not self.syntax or name not in code.co_varnames + code.co_cellvars:
            return None
        return path_of(code), code.co_firstlineno, None, self.syntax.last_line + self._shift, None

    def _place(self, node: ast.expr) -> Place:
        first, last = node.lineno + self._shift, (node.end_lineno or node.lineno) + self._shift
        return path_of(self.function.__code__), first, node.col_offset, last, node.end_col_offset
