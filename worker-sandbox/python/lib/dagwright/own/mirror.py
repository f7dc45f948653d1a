"""Copies a real Dag into the sandbox's classes, which is how one recorder reads the Dags of both engines.

Nothing is worked out again: ids, options and edges are those of the real objects.
"""

import functools
import inspect
import sys
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from dagwright.host.record import SENSOR_DATES
from dagwright.own import real
from dagwright.own.kinds import kind_of
from dagwright.own.timetables import asset_of, schedule_of
from dagwright.own.watch import links_by_dag, makings
from dagwright.sdk.dag import DAG, Drawing
from dagwright.sdk.group import TaskGroup
from dagwright.sdk.operator import BASE_ARGUMENTS, OPTIONS
from dagwright.sdk.params import DagParam, Param, literal, references_in
from dagwright.sdk.xcom import Expansion, MappedArgument, PlainXComArg, _Combined

_PLAIN = (str, int, float, bool, type(None))
_NOT_ARGUMENTS = BASE_ARGUMENTS | {"is_setup", "is_teardown", "on_failure_fail_dagrun"}
_NOT_DAG_OPTIONS = ("self", "dag_id", "default_args", "params", "task_group", "schedule", "timetable")
_METHODS_TOO = {"pre_execute", "post_execute"}
"""Options whose attribute is the operator's method, whatever was given."""
_MAX_DEPTH = 20


@functools.cache
def _usual_options(kind: Any) -> dict[str, Any]:
    """What an operator or a Dag has when it is given nothing."""
    if kind is real.DAG:
        bare, names = kind("bare"), inspect.signature(kind.__init__).parameters.keys() - _NOT_DAG_OPTIONS
        # The model's default, whatever this Airflow's is.
        bare.catchup = False
    else:
        bare, names = kind(task_id="bare"), OPTIONS - _METHODS_TOO
    # Python looks an attribute up faster by a name that it has interned.
    return {sys.intern(name): getattr(bare, name) for name in sorted(names) if hasattr(bare, name)}


def warm_up() -> None:
    _usual_options(real.DAG)
    _usual_options(real.BaseOperator)


def _plain_rule(rule: Any) -> Any:
    """Airflow turns a weight rule into an object, such as `_AbsolutePriorityWeightStrategy`."""
    name = type(rule).__name__
    return (
        name.removesuffix("PriorityWeightStrategy").strip("_").lower() if name.endswith("Strategy") else rule
    )


def _set_options(theirs: Any, usual: dict[str, Any], given: Any) -> dict[str, Any]:
    """Those that were given, and those that something changed afterwards, such as a cluster policy."""
    found = {}
    for name, default in usual.items():
        value = getattr(theirs, name, default)
        if value is default and name not in given:
            continue
        if name == "weight_rule":
            value, default = _plain_rule(value), _plain_rule(default)
        if name in given or (value != default and (value or default)):
            found[name] = value
    return found


def _param(theirs: Any) -> Param:
    has_default = type(theirs.value).__name__ != "ArgNotSet"
    value = theirs.value if has_default else None
    return _blank(
        Param, value=value, description=theirs.description, schema=theirs.schema, _has_default=has_default
    )


def _blank[T](kind: type[T], **members: Any) -> T:
    made = object.__new__(kind)
    vars(made).update(members)
    return made


def _name_of(node: Any) -> str:
    group = node.task_group
    return node.node_id.removeprefix(group.child_id("")) if group else node.node_id


def _is_mapped(task: Any) -> bool:
    # `isinstance` is slow on an abstract class.
    return real.MappedOperator in type(task).__mro__


def _calls_function(task: Any) -> bool:
    if _is_mapped(task):
        return hasattr(task, "python_callable")
    return callable(getattr(task, "python_callable", None)) and hasattr(task, "op_kwargs")


class Mirror:
    def __init__(self, theirs: Any) -> None:
        self._theirs = theirs
        self._trace = makings[id(theirs)].trace if id(theirs) in makings else []
        dates = {"start_date": theirs.start_date, "end_date": theirs.end_date}
        self._usual_task_options = _usual_options(real.BaseOperator) | dates
        self.dag = _blank(DAG, dag_id=theirs.dag_id, task_dict={}, task_group_dict={}, _trace=self._trace)
        for id_, task in theirs.task_dict.items():
            kind = task.operator_class if _is_mapped(task) else type(task)
            self.dag.task_dict[id_] = _blank(
                kind_of(kind, _calls_function(task)), task_id=id_, node_id=id_, _upstream={}, _downstream={}
            )
        self._copy_dag()
        self._copy_members(theirs.task_group, None)
        for task in theirs.tasks:
            self._copy_task(task)
        vars(self.dag)["_drawings"] = list(self._drawings())

    def _value(self, value: Any, depth: int = 0) -> Any:
        """With Airflow's references and assets as ours."""
        if isinstance(value, _PLAIN) or depth > _MAX_DEPTH:
            return value
        if isinstance(value, dict):
            return {
                key: item if type(item) in _PLAIN else self._value(item, depth + 1)
                for key, item in value.items()
            }
        if isinstance(value, (list, tuple, set)):
            return [self._value(item, depth + 1) for item in value]
        if isinstance(value, real.XComArg):
            return self._result(value)
        if isinstance(value, PurePath):
            return str(value)
        kind = type(value)
        if not kind.__module__.startswith("airflow."):
            return value
        match kind.__name__:
            case "DagParam":
                return DagParam(value._name)
            case "LiteralValue":
                return literal(value.value)
            case "MappedArgument":
                return MappedArgument(self._expansion(value._input), value._key)
        return asset_of(value) or value

    def _result(self, theirs: Any) -> Any:
        if hasattr(theirs, "operator"):
            task = self.dag.task_dict.get(theirs.operator.task_id)
            return task and PlainXComArg(task, theirs.key)
        parts = [self._result(each) for each in getattr(theirs, "args", None) or [theirs.arg]]
        is_filled = type(getattr(theirs, "fillvalue", None)).__name__ != "ArgNotSet"
        length = {"ConcatXComArg": "sum", "ZipXComArg": "max" if is_filled else "min"}
        lengths = {"op": length.get(type(theirs).__name__, "min"), "of": list(map(_length_of, parts))}
        return _blank(_Combined, _parts=parts, _lengths=lengths)

    def _expansion(self, theirs: Any) -> Expansion:
        value = self._value(theirs.value)
        is_rows = not isinstance(value, dict)
        inputs = {"kwargs": value} if is_rows else value
        length = {"op": "product", "of": list(map(_length_of, inputs.values()))}
        return _blank(Expansion, is_rows=is_rows, inputs=inputs, length=length)

    def _copy_dag(self) -> None:
        theirs = self._theirs
        given = makings[id(theirs)].given if id(theirs) in makings else {}
        options = _set_options(theirs, _usual_options(real.DAG), given)
        if options.get("dag_display_name") == theirs.dag_id and "dag_display_name" not in given:
            del options["dag_display_name"]
        # dag-factory ends the text with all of its YAML, which would make every change one of the docs too.
        if isinstance(options.get("doc_md"), str):
            options["doc_md"] = options["doc_md"].partition("## YML DAG\n")[0] or None
        if "tags" in options:
            written = list(given.get("tags") or ())
            options["tags"] = written if set(written) == set(theirs.tags) else sorted(theirs.tags)
        vars(self.dag).update(
            self._value(options),
            default_args=self._value(theirs.default_args),
            params={name: _param(theirs.params.get_param(name)) for name in theirs.params},
            schedule=schedule_of(theirs),
        )

    def _trace_of(self, node: Any) -> list[int]:
        return (makings[id(node)].trace if id(node) in makings else None) or self._trace

    def _copy_members(self, theirs: Any, ours: TaskGroup | None) -> None:
        for child in theirs.children.values():
            if child.node_id is None:
                # A group with no id is no part of the graph.
                self._copy_members(child, ours)
                continue
            if isinstance(child, real.TaskGroup):
                member = self._copy_group(child, ours)
            elif (member := self.dag.task_dict.get(child.node_id)) is None:
                continue
            vars(member)["task_group"] = ours
            if ours:
                ours.children[child.node_id] = member

    def _copy_group(self, theirs: Any, parent: TaskGroup | None) -> TaskGroup:
        expansion = self._expansion(theirs._expand_input) if hasattr(theirs, "_expand_input") else None
        group = self.dag.task_group_dict[theirs.group_id] = _blank(
            TaskGroup,
            group_id=theirs.group_id,
            node_id=theirs.group_id,
            parent_group=parent,
            prefix_group_id=theirs.prefix_group_id,
            children={},
            dag=self.dag,
            _dag=self.dag,
            _name=theirs._group_id,
            _trace=self._trace_of(theirs),
            _expansion=expansion,
        )
        group._mapped_by = group if expansion else parent and parent._mapped_by
        self._copy_members(theirs, group)
        return group

    def _given_to(self, theirs: Any) -> tuple[Any, dict[str, Any]]:
        """The names of the options that it was given, and the arguments of the user's own call."""
        if _is_mapped(theirs):
            return (), theirs.partial_kwargs
        # This follows assignments, but also holds what each class hands to the next.
        latest = vars(theirs).get("_BaseOperator__init_kwargs", {})
        written = makings[id(theirs)].given if id(theirs) in makings else {}
        return latest, {name: latest.get(name, value) for name, value in (written or latest).items()}

    def _copy_task(self, theirs: Any) -> None:
        task = self.dag.task_dict[theirs.task_id]
        given, arguments = self._given_to(theirs)
        options = _set_options(theirs, self._usual_task_options, given)
        if options.get("task_display_name") == theirs.task_id and "task_display_name" not in given:
            del options["task_display_name"]
        own = vars(task)
        if _is_mapped(theirs):
            own["_expansion"] = self._expansion(theirs._get_specified_expand_input())
            fields = {name: arguments.get(name) for name in task.template_fields}
        else:
            fields = {name: getattr(theirs, name, None) for name in (*task.template_fields, *SENSOR_DATES)}
        if _calls_function(theirs):
            function = own["python_callable"] = theirs.python_callable
            if "doc_md" not in given and options.get("doc_md") == function.__doc__:
                options.pop("doc_md", None)
            if task.custom_operator_name:
                arguments = {name: each for name, each in arguments.items() if name != "python_callable"}
            fields = {name: value if name in arguments else None for name, value in fields.items()}
            fields |= {"op_args": fields.get("op_args") or [], "op_kwargs": fields.get("op_kwargs") or {}}
        own.update(
            self._value(fields | options),
            outlets=self._value(list(theirs.outlets or ())),
            is_setup=theirs.is_setup,
            is_teardown=theirs.is_teardown,
            on_failure_fail_dagrun=theirs.on_failure_fail_dagrun,
            params={},
            _arguments={
                name: self._value(each) for name, each in arguments.items() if name not in _NOT_ARGUMENTS
            },
            _dag=self.dag,
            _name=_name_of(theirs),
            _trace=self._trace_of(theirs),
        )
        for id_ in sorted(theirs.upstream_task_ids & self.dag.task_dict.keys()):
            before = self.dag.task_dict[id_]
            before._downstream[task] = task._upstream[before] = None
        own["_sources"] = {
            path: source
            for name, value in task._inputs().items()
            for path, source in references_in(value, name)
            if source.operator in task._upstream
        }

    def _drawings(self) -> Iterator[Drawing]:
        tasks, real_tasks = self.dag.task_dict, self._theirs.task_dict
        nodes = tasks | self.dag.task_group_dict
        drawn = {(source.operator, task) for task in tasks.values() for source in task._sources.values()}
        for link in links_by_dag().get(id(self._theirs), ()):
            pairs = [
                (tasks[before.task_id], tasks[after.task_id])
                for before, after in link.pairs
                if real_tasks.get(before.task_id) is before and after.task_id in before.downstream_task_ids
            ]
            if (pairs or not link.pairs) and link.start.node_id in nodes and link.end.node_id in nodes:
                drawn.update(pairs)
                yield Drawing(
                    nodes[link.start.node_id], nodes[link.end.node_id], link.label, pairs, link.trace
                )
        # Edges that were made in any other way are placed at their task.
        for task in tasks.values():
            for before in task._upstream:
                if (before, task) not in drawn:
                    yield Drawing(before, task, None, [(before, task)], task._trace)


def _length_of(value: Any) -> Any:
    if isinstance(value, PlainXComArg):
        return {"task": value.operator.task_id}
    return value._lengths if isinstance(value, _Combined) else len(value)
