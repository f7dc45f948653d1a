"""What every rendering of a template looks up, whatever its conditions say."""

import re
from collections.abc import Iterator

from dagwright.jinja.parsing import Node

type Need = tuple[str, str]
"""Its kind, which is `name`, `param` or `filter`, and its name."""

_FORGIVING = ("default", "d")


def _needs_of(node: Node, *, may_lack: bool = False) -> Iterator[Need]:
    """With `may_lack`, the node's own value may be undefined."""
    match node["type"]:
        case "Identifier" if node["value"].isidentifier() and not may_lack:
            yield "name", node["value"]
        case "MemberExpression":
            owner, key = node["object"], node["property"]
            yield from _needs_of(owner)
            is_fixed = not node["computed"] or key["type"] == "StringLiteral"
            if owner["type"] == "Identifier" and owner["value"] == "params" and is_fixed and not may_lack:
                yield "param", key["value"]
        case "CallExpression" if node["callee"].get("value") == "@group":
            for each in node["args"]:
                yield from _needs_of(each, may_lack=may_lack)
        case "CallExpression":
            yield from _needs_of(node["callee"])
        case "FilterExpression":
            name = node["filter"].get("callee", node["filter"]).get("value", "")
            yield from _needs_of(node["operand"], may_lack=name in _FORGIVING or name.startswith("is "))
            if name.isidentifier():
                yield "filter", name
        case "If" | "Ternary" | "For" | "BinaryExpression":
            first = next(node[part] for part in ("test", "condition", "iterable", "left") if part in node)
            yield from _needs_of(first)


def needs_of(tree: list[Node], text: str) -> list[Need]:
    """A name that the template may set for itself is left out."""
    own = " ".join(re.findall(r"\{%[-+]?\s*(?:set|macro|import|from)\b[^=%(]*", text))
    own_names = set(re.findall(r"\w+", own))
    return [
        (kind, name)
        for node in tree
        for kind, name in _needs_of(node)
        if ("params" if kind == "param" else name) not in own_names
    ]
