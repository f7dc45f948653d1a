"""Has the user's own Jinja find what `host/template_faults.py` finds in the sandbox."""

import importlib
from collections.abc import Iterator
from typing import Any

from dagwright.host.template_faults import faults_in, unmet
from dagwright.own import watch


def _needs_of(node: Any, *, may_lack: bool = False) -> Iterator[tuple[str, str]]:
    """As `jinja/needs.py` does on its own tree."""
    match type(node).__name__:
        case "Name" if not may_lack:
            yield "name", node.name
        case "Getattr" | "Getitem":
            yield from _needs_of(node.node)
            key = node.attr if hasattr(node, "attr") else getattr(node.arg, "value", None)
            if getattr(node.node, "name", None) == "params" and isinstance(key, str) and not may_lack:
                yield "param", key
        case "Call" | "Filter" | "Test":
            is_forgiving = type(node).__name__ == "Test" or getattr(node, "name", None) in ("default", "d")
            yield from _needs_of(node.node, may_lack=is_forgiving)
        case "Output":
            for each in node.nodes:
                yield from _needs_of(each)
        case _:
            first = next((part for part in ("test", "iter", "left", "expr") if hasattr(node, part)), None)
            yield from _needs_of(getattr(node, first)) if first else ()


def template_faults(dags: list[Any]) -> list[dict[str, str]]:
    jinja, meta = (importlib.import_module(name) for name in ("jinja2", "jinja2.meta"))
    environments: dict[str, Any] = {}

    def fault_of(given: str, task: Any) -> str | None:
        dag, is_file = task.dag, given.endswith(tuple(task.template_ext))
        if not is_file and "{{" not in given and "{%" not in given:
            return None
        try:
            jinja_env = environments[dag.dag_id] = environments.get(dag.dag_id) or dag.get_template_env()
            tree = jinja_env.parse(jinja_env.loader.get_source(jinja_env, given)[0] if is_file else given)
            free = meta.find_undeclared_variables(tree)
        except jinja.TemplateNotFound:
            # A searched folder, such as /tmp, may be where an earlier task writes the file.
            return None if dag.template_searchpath else f"There is no file {given!r} beside the Dag file."
        except jinja.TemplateSyntaxError as error:
            return f"{str(error.message).rstrip('.')}."
        except Exception:
            return None
        if jinja_env.undefined is not jinja.StrictUndefined:
            return None
        needs = [
            (kind, name)
            for node in tree.body
            for kind, name in _needs_of(node)
            if ("params" if kind == "param" else name) in free
        ]
        return unmet(needs, task, is_scheduled=dag.timetable.can_be_scheduled, is_in_file=is_file)

    def described(task: Any) -> tuple[Any, list[int], dict[str, Any]]:
        making = watch.makings.get(id(task))
        return task, making.trace if making else [], getattr(task, "partial_kwargs", None) or vars(task)

    return list(faults_in((described(task) for dag in dags for task in dag.tasks), fault_of))
