"""Finds templates that fail their task in every run. Airflow loads such a Dag without a word."""

import functools
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from dagwright.host.guard import guard
from dagwright.host.refusals import did_you_mean
from dagwright.host.stand_ins import StandIn, StandInUsed
from dagwright.jinja.values import StrictUndefined, TemplateError, TemplateNotFound, TemplateSyntaxError
from dagwright.run.macros import DATE_FILTERS
from dagwright.run.templates import Templates
from dagwright.sdk.airflow_2 import context_keys
from dagwright.sdk.dag import DAG

_TASKS_PER_CALL = 20
"""Typing in a loop's template makes a new text for each of its tasks, so only the first are read."""

_OTHER_NAMES = frozenset(
    """range dict namespace joiner cycler lipsum self true false none True False None
    partition_key partition_date task_state_store asset_state_store""".split()
)
"""Jinja's own, and the keys of the context in the newest Airflow."""

type Needs = Iterable[tuple[str, str]]


def _texts_in(value: Any, depth: int = 0) -> list[str]:
    if isinstance(value, str):
        return [value]
    if not isinstance(value, (list, tuple, dict)) or depth >= 3:
        return []
    items = value.values() if isinstance(value, dict) else value
    return [text for item in items for text in _texts_in(item, depth + 1)]


def unmet(needs: Needs, task: Any, *, is_scheduled: bool, is_in_file: bool) -> str | None:
    """The first name or param that the task's context lacks. The task may be ours or a real one."""
    # Such an operator may add to the context.
    renders = getattr(type(task), "render_template_fields", None)
    macros = task.dag.user_defined_macros or {}
    if not isinstance(macros, dict) or not getattr(renders, "__module__", "airflow.").startswith("airflow."):
        return None
    for kind, name in needs:
        # In the Dag's own text, `airflow-2` tells of this one.
        is_known = name == "execution_date" and not is_in_file
        if (
            kind == "name"
            and not is_known
            and name not in (names := context_keys() | _OTHER_NAMES | {*macros})
        ):
            return f"{name!r} is undefined.{did_you_mean(name, frozenset(names))}"
        # A run that is triggered may be given any param.
        if kind == "param" and is_scheduled and not hasattr(dict, name):
            given = [task.dag.params, task.params]
            if any(isinstance(each, StandIn) for each in given):
                continue
            if name not in (params := frozenset(str(key) for each in given for key in each)):
                return f"A scheduled run has no param {name!r}.{did_you_mean(name, params)}"
    return None


@functools.lru_cache(4096)
def _needs_or_fault(text: str) -> Needs | str:
    # Imported here, so that Python starts no slower for it.
    from dagwright.jinja.needs import needs_of
    from dagwright.jinja.parsing import parse
    from dagwright.jinja.tags import DEFAULT_SETTINGS

    try:
        return needs_of(parse(text, DEFAULT_SETTINGS, ["do"]), text)
    except TemplateSyntaxError as error:
        return f"{error}."


def _unknown_filter(needs: Needs, dag: DAG) -> str | None:
    names, own = [name for kind, name in needs if kind == "filter"], dag.user_defined_filters or {}
    if not names or not isinstance(own, dict):
        return None
    from dagwright.jinja.filters import Filters

    try:
        for name in names:
            Filters(DATE_FILTERS | own, StrictUndefined).find(name)
    except TemplateError as error:
        return f"{error}."
    return None


def _fault_of(given: str, task: Any, folder: str) -> str | None:
    dag, is_file = task.dag, given.endswith(tuple(task.template_ext))
    is_template = is_file or "{{" in given or "{%" in given
    if not is_template or StandIn.named_in(given):
        return None
    try:
        text = Templates({"dag": dag, "task": task}, folder).load(given) if is_file else given
        needs = _needs_or_fault(text) if "{{" in text or "{%" in text else ()
        if isinstance(needs, str):
            return needs
        is_strict = getattr(dag.template_undefined, "_stands_for", "Strict").count("Strict")
        is_scheduled = dag.schedule is not None and not isinstance(dag.schedule, StandIn)
        return _unknown_filter(needs, dag) or (
            unmet(needs, task, is_scheduled=is_scheduled, is_in_file=is_file) if is_strict else None
        )
    except TemplateNotFound as error:
        # A searched folder, such as /tmp, may be where an earlier task writes the file.
        return None if dag.template_searchpath else f"{error}."
    except (StandInUsed, OSError, UnicodeError):
        guard.arm(guard.too_long)
        return None


def faults_in(
    tasks: Iterable[tuple[Any, list[int], dict[str, Any]]], fault_of: Callable[[str, Any], str | None]
) -> Iterator[dict[str, str]]:
    """Each task comes with its trace and its fields. Gives the `templateFaults` of a `FileRecord`."""
    seen: Counter[int] = Counter()
    for task, trace, given in tasks:
        if not trace or seen[trace[0]] >= _TASKS_PER_CALL:
            continue
        seen[trace[0]] += 1
        for name in task.template_fields:
            for text in _texts_in(given.get(name)):
                if fault := fault_of(text, task):
                    message = f"The template in {name} cannot be rendered, which fails the task. {fault}"
                    yield {"dag": task.dag.dag_id, "task": task.task_id, "message": message}


def template_faults(dags: list[DAG], file: str) -> list[dict[str, str]]:
    tasks = (
        (task, task._trace, task._arguments if task._expansion else vars(task).get("_given", {}) | vars(task))
        for dag in dags
        if not dag.jinja_environment_kwargs
        for task in dag.tasks
        if task.template_fields
    )
    return list(faults_in(tasks, lambda text, task: _fault_of(text, task, os.path.dirname(file))))
