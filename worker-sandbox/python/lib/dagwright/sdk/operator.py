import functools
import inspect
import logging
from abc import ABCMeta
from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta
from typing import Any, ClassVar, NoReturn, Self, cast

import _host
from dagwright.host.refusals import refuse
from dagwright.host.sites import Trace, sites
from dagwright.host.stand_ins import StandIn
from dagwright.sdk.dag import DAG, declaring
from dagwright.sdk.exceptions import AirflowException, TaskDeferralTimeout, TaskDeferred
from dagwright.sdk.group import TaskGroup, placement
from dagwright.sdk.nodes import Linkable, Node, checked_id
from dagwright.sdk.option_rules import MAPPED_TASK_RULES, TASK_RULES, check_values
from dagwright.sdk.params import (
    Context,
    ParamsDict,
    TakesResults,
    check_params,
    references_in,
    reject_unknown,
)
from dagwright.sdk.setup_scope import SetupScope
from dagwright.sdk.signatures import RECORD, unset_member, with_newer
from dagwright.sdk.xcom import Expansion, PlainXComArg

BASE_ARGUMENTS = with_newer(f"{RECORD['task']['takes']} {_host.constant('task_options')}", "BaseOperator")
OPTIONS = BASE_ARGUMENTS - {"task_id", "dag", "task_group", "params", "default_args"}
_UNTEMPLATED = frozenset(RECORD["task"]["takes"].split()) - {"email"}


def _merged_defaults(dag: DAG | None, group: TaskGroup | None, own: dict[str, Any]) -> dict[str, Any]:
    return {
        **(dag.default_args if dag else {}),
        **(group.default_args if group else {}),
        **own,
    }


def default_args_for(kwargs: dict[str, Any]) -> dict[str, Any]:
    return _merged_defaults(
        *placement(kwargs.get("dag"), kwargs.get("task_group")), kwargs.get("default_args") or {}
    )


def _parameter_names(init: Callable[..., None]) -> tuple[str, ...]:
    code = inspect.unwrap(init).__code__
    return code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount]


def named_arguments(cls: type) -> frozenset[str]:
    """Those that the `__init__` of the class, or of one of its bases, names."""
    inits = [vars(each).get("__init__") for each in cls.__mro__]
    return frozenset(name for init in inits if inspect.isfunction(init) for name in _parameter_names(init))


def _taking_default_args(init: Callable[..., None]) -> Callable[..., None]:
    names = _parameter_names(init)
    takes_more = inspect.unwrap(init).__code__.co_flags & inspect.CO_VARKEYWORDS or "default_args" in names
    own_params = inspect.signature(init).parameters["params"] if "params" in names else None

    @functools.wraps(init)
    def wrapper(self: BaseOperator, *args: Any, **kwargs: Any) -> None:
        if args:
            raise TypeError(f"{type(self).__name__} takes keyword arguments only")
        if not takes_more:
            refuse(TypeError(f"{init.__qualname__} must take **kwargs, since Airflow gives it default_args"))
        if own_params and own_params.default is own_params.empty:
            refuse(TypeError(f"{init.__qualname__} cannot require params, which Airflow takes for itself"))
        if names and (defaults := default_args_for(kwargs)):
            kwargs = {name: defaults[name] for name in names if name in defaults} | kwargs
        init(self, **kwargs)

    return wrapper


class _OperatorType(ABCMeta):
    __instancecheck__ = (
        type.__instancecheck__
    )  # ABCMeta's own is slower, and is asked for each task and edge.

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        task = super().__call__(*args, **kwargs)
        vars(task)["_arguments"] = {
            name: value for name, value in kwargs.items() if name not in BASE_ARGUMENTS
        }
        # An `__init__` that does not call its parent's makes no task.
        if "_sources" in vars(task):
            task._wire()
        return task

    def partial(cls, **fixed: Any) -> Partial:
        return Partial(cast(Any, cls), fixed)


class BaseOperator(Node, TakesResults, metaclass=_OperatorType):
    template_fields: Sequence[str] = ()
    template_ext: Sequence[str] = ()
    custom_operator_name: str | None = None
    log = logging.getLogger("airflow.task.operators")
    is_setup = is_teardown = on_failure_fail_dagrun = False
    multiple_outputs: bool | None = False
    do_xcom_push = True
    retry_delay = timedelta(minutes=5)
    trigger_rule: Any = "all_success"
    execution_timeout: timedelta | None = None

    _branches_by: ClassVar[str | None] = None
    """The `by` of a `Branching` in `core/graph/graph.ts`."""
    _recorded_as: ClassVar[type[Any] | None] = None
    """The nearest of its classes whose signature was recorded."""
    _takes: ClassVar[frozenset[str] | None] = frozenset()
    """The arguments that Airflow's class has of its own, or None if they are not known."""
    _expansion: Expansion | None = None
    _templated_options: ClassVar[frozenset[str]] = frozenset()
    _is_made = False
    _arguments: dict[str, Any]
    _upstream: dict[BaseOperator, None]
    _downstream: dict[BaseOperator, None]
    _name: str
    _trace: Trace
    task_id: str
    params: dict[str, Any]
    outlets: list[Any]

    def __init_subclass__(cls) -> None:
        if "__init__" in vars(cls):
            cls.__init__ = _taking_default_args(cls.__init__)
        if isinstance(cls.template_fields, str):
            cls.template_fields = [cls.template_fields]
        if isinstance(cls.template_fields, (list, tuple)):
            cls._templated_options = _UNTEMPLATED.intersection(map(str, cls.template_fields))

    def __init__(
        self,
        *,
        task_id: Any = ...,
        dag: DAG | None = None,
        task_group: TaskGroup | None = None,
        params: dict[str, Any] | None = None,
        default_args: dict[str, Any] | None = None,
        **given: Any,
    ) -> None:
        dag, group = placement(dag, task_group)
        defaults = _merged_defaults(dag, group, default_args or {})
        options = {name: value for name, value in defaults.items() if name in OPTIONS}
        options |= reject_unknown(type(self).__name__, given, OPTIONS)
        # An operator that we have no record of may have a use of its own for any name, such as start_date.
        if self._takes is not None:
            check_values(options, MAPPED_TASK_RULES if self._expansion else TASK_RULES)
            if params:
                check_values({"params": params}, TASK_RULES)
                check_params(params if isinstance(params, dict) else {}, above=dag and dag.params)
        for name in self._templated_options:
            refuse(ValueError(f"{name} is an option of every task, so it cannot be a template field"))
        hooks = {f"_{name}": options.pop(name, None) for name in ("pre_execute", "post_execute")}
        outlets = options.pop("outlets", None) or []
        if task_id is ... and not self._expansion:
            task_id = defaults.get("task_id", ...)
        name = self._guessed_id() if task_id is ... else checked_id(task_id, "task id")
        full_id = checked_id(group.child_id(name), "task id") if group else name
        # In one step, since `__setattr__` would cost a call for each.
        vars(self).update(
            options | hooks,
            _upstream={},
            _downstream={},
            _sources={},
            _name=name,
            _is_id_guessed=name is not task_id,
            _trace=sites.trace(self),
            task_id=full_id,
            node_id=full_id,
            task_group=group,
            params=ParamsDict(
                {**(dag.params if dag else {}), **(params if isinstance(params, Mapping) else {})}
            ),
            outlets=list(outlets) if isinstance(outlets, (list, tuple, set)) else [outlets],
        )
        if dag:
            dag.add_task(self)
        if group:
            group.children[self.task_id] = self
        if declaring.scopes and not self._expansion:
            declaring.scopes[-1].add_task(self)

    def _guessed_id(self) -> str:
        name = type(self).__name__
        if self._expansion or self._takes is not None:
            raise TypeError(f"{name} needs the argument 'task_id'")
        message = f"{name} is given no task_id. Airflow refuses the file, unless the class makes one in code that the sandbox does not have."
        sites.note("incomplete-graph", message)
        return name

    def __repr__(self) -> str:
        return f"<Task({type(self).__name__}): {self.task_id}>"

    def __getattr__(self, name: str) -> Any:
        if name in ("start_date", "end_date"):
            return self._dag and getattr(self._dag, name)
        if name == "task_display_name":
            return self.task_id
        if name == "partial":
            raise TypeError("partial() is called on an operator's class, and not on a task")
        return unset_member(self, "task", name, OPTIONS)

    def __gt__(self, outlets: Any) -> Self:
        if isinstance(outlets, Linkable):
            raise TypeError("> gives a task its outlets. For an edge, use >>")
        self.add_outlets(outlets if isinstance(outlets, (list, tuple)) else [outlets])
        return self

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "log":
            refuse(AttributeError("An operator's log cannot be assigned to"))
        elif name == "retries" and self._takes is not None:
            check_values({name: value}, MAPPED_TASK_RULES)
        object.__setattr__(self, name, value)
        if self._is_made and not StandIn.in_task and not self._expansion:
            self._assigned(name, value)

    def __enter__(self) -> SetupScope:
        return SetupScope(self)

    def __exit__(self, *_error: object) -> None:
        declaring.scopes[-1].close()

    def _inputs(self) -> dict[str, Any]:
        """The values through which it may be given the results of other tasks, by name."""
        if self._expansion:
            fixed = {name: value for name, value in self._arguments.items() if name in self.template_fields}
            return fixed | self._expansion.inputs
        return {name: getattr(self, name, None) for name in self.template_fields}

    def _assigned(self, name: str, value: Any) -> None:
        """A result that is assigned to a template field draws its edge there and then."""
        if name in self.template_fields:
            self._arguments[name] = value
            self._wire()

    def _wire(self) -> None:
        """Draws an edge for each result among its inputs. The edge of one that is gone stays, as an order edge."""
        earlier = self._sources
        sources = {
            path: source
            for name, value in self._inputs().items()
            for path, source in references_in(value, name)
        }
        vars(self).update(_sources=sources, _is_made=True)
        for source in sources.values():
            dag = self._dag or source.operator._dag
            if not dag:
                raise ValueError(
                    f"Task {self.task_id!r} is in no Dag, so it cannot take another task's result"
                )
            dag._link(source.operator, self)
        for source in earlier.values():
            if all(each.operator is not source.operator for each in sources.values()):
                self.set_upstream(source)

    def _is_scripted(self) -> bool:
        """Whether its work lies outside the sandbox."""
        return False

    @property
    def _mapped_by(self) -> BaseOperator | TaskGroup | None:
        return self if self._expansion else self.task_group and self.task_group._mapped_by

    @property
    def dag(self) -> DAG:
        if not self._dag:
            raise RuntimeError(f"Task {self.task_id!r} is in no Dag yet")
        return self._dag

    @dag.setter
    def dag(self, dag: DAG) -> None:
        dag.add_task(self)

    @property
    def dag_id(self) -> str:
        return self._dag.dag_id if self._dag else "adhoc_airflow"

    @property
    def task_type(self) -> str:
        return type(self).__name__

    @property
    def output(self) -> PlainXComArg:
        return PlainXComArg(self)

    @property
    def roots(self) -> list[BaseOperator]:
        return [self]

    @property
    def leaves(self) -> list[BaseOperator]:
        return [self]

    @property
    def upstream_list(self) -> list[BaseOperator]:
        return list(self._upstream)

    @property
    def downstream_list(self) -> list[BaseOperator]:
        return list(self._downstream)

    @property
    def upstream_task_ids(self) -> frozenset[str]:
        return frozenset(task.task_id for task in self._upstream)

    @property
    def downstream_task_ids(self) -> frozenset[str]:
        return frozenset(task.task_id for task in self._downstream)

    def get_direct_relatives(self, upstream: bool = False) -> list[BaseOperator]:
        return self.upstream_list if upstream else self.downstream_list

    def get_flat_relatives(self, upstream: bool = False) -> list[BaseOperator]:
        found = self.get_direct_relatives(upstream)
        seen = set(found)
        for task in found:
            further = [each for each in task.get_direct_relatives(upstream) if each not in seen]
            seen.update(further)
            found += further
        return found

    def add_outlets(self, outlets: Any) -> None:
        self.outlets.extend(outlets)

    def _check_role(self) -> None:
        if self.is_setup and self.is_teardown:
            refuse(ValueError(f"Task {self.task_id!r} cannot be both a setup and a teardown"))

    def as_setup(self) -> Self:
        self.is_setup = True
        self._check_role()
        return self

    def as_teardown(self, *, setups: Any = (), on_failure_fail_dagrun: bool | None = None) -> Self:
        self.is_teardown = True
        self._check_role()
        self.trigger_rule = "all_done_setup_success"
        if on_failure_fail_dagrun is not None:
            self.on_failure_fail_dagrun = on_failure_fail_dagrun
        for setup in [setups] if isinstance(setups, Linkable) else setups or ():
            setup.as_setup().set_downstream(self)  # pyright: ignore[reportAttributeAccessIssue]
        return self

    def render_template(self, content: Any, context: Context, jinja_env: Any = None) -> Any:
        return context["ti"]._render(content)

    def pre_execute(self, context: Context) -> None:
        pass

    def post_execute(self, context: Context, result: Any = None) -> None:
        pass

    def execute(self, context: Context) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no execute method")

    def defer(self, *, trigger: Any, method_name: str, kwargs: Any = None, timeout: Any = None) -> NoReturn:
        raise TaskDeferred(trigger=trigger, method_name=method_name, kwargs=kwargs, timeout=timeout)

    def resume_execution(self, next_method: str, next_kwargs: dict[str, Any], context: Context) -> Any:
        if next_method == "__fail__":
            raise (TaskDeferralTimeout if next_kwargs.get("timed_out") else AirflowException)(
                next_kwargs["error"]
            )
        return getattr(self, next_method)(context, **next_kwargs)


class Partial:
    """An operator that is yet to be mapped. Its own `__init__` runs once for each mapped instance."""

    def __init__(self, operator_class: type[BaseOperator], fixed: dict[str, Any]) -> None:
        self._class = operator_class
        self._fixed = self._known("partial", fixed)

    def _known(self, method: str, given: dict[str, Any]) -> dict[str, Any]:
        cls = self._class
        if cls._takes is None:
            return given
        known = BASE_ARGUMENTS | cls._takes | named_arguments(cls)
        return reject_unknown(f"{cls.__name__}.{method}()", given, known)

    def expand(self, **named: Any) -> BaseOperator:
        if twice := named.keys() & self._fixed.keys():
            raise TypeError(f"{min(twice)!r} is given to both partial() and expand()")
        self._known("expand", named)
        for name in named.keys() & RECORD["task"]["unmappable"].split():
            refuse(TypeError(f"{name} cannot be mapped over. Give it to partial()"))
        return self._expand(Expansion(named))

    def expand_kwargs(self, rows: Any, *, strict: bool = True) -> BaseOperator:
        return self._expand(Expansion(rows=rows))

    def _expand(self, expansion: Expansion) -> BaseOperator:
        task = object.__new__(self._class)
        task._expansion = expansion
        task._arguments = {name: value for name, value in self._fixed.items() if name not in BASE_ARGUMENTS}
        BaseOperator.__init__(
            task, **{name: value for name, value in self._fixed.items() if name in BASE_ARGUMENTS}
        )
        return finish_mapping(task)


def finish_mapping[T: BaseOperator](task: T) -> T:
    if task.task_group and task.task_group._mapped_by:
        raise NotImplementedError("Airflow cannot map a task inside a mapped task group")
    task._wire()
    return task
