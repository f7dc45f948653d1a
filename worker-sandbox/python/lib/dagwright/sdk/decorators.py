"""`@task` and its kin."""

import functools
import typing
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from itertools import pairwise
from typing import Any

from dagwright.host.refusals import did_you_mean, refuse
from dagwright.host.sites import sites
from dagwright.sdk.airflow_2 import context_keys
from dagwright.sdk.assets import Asset
from dagwright.sdk.callables import CallsFunction, Parameters, parameters_of
from dagwright.sdk.dag import DAG
from dagwright.sdk.exceptions import AirflowSkipException
from dagwright.sdk.group import GroupFactory, placement
from dagwright.sdk.nodes import next_free
from dagwright.sdk.operator import BASE_ARGUMENTS, default_args_for, finish_mapping
from dagwright.sdk.params import Context, references_in, reject_unknown
from dagwright.sdk.signatures import RECORD, with_newer
from dagwright.sdk.stub import StubOperator, annotation_of
from dagwright.sdk.xcom import Expansion, PlainXComArg, XComArg
from dagwright.standard import operators
from dagwright.standard.sensors import PythonSensor


class _ScriptedCall(CallsFunction):
    """`@task.bash`, `@task.docker` and the like, whose work lies outside the sandbox."""

    _takes = None

    def __init__(self, *, python_callable: Any, op_args: Any, op_kwargs: Any, **kwargs: Any) -> None:
        options = {name: value for name, value in kwargs.items() if name in BASE_ARGUMENTS}
        super().__init__(python_callable=python_callable, op_args=op_args, op_kwargs=op_kwargs, **options)

    def _inputs(self) -> dict[str, Any]:
        wired = {name: value for name, value in self._arguments.items() if any(references_in(value, name))}
        return super()._inputs() | wired

    def _is_scripted(self) -> bool:
        return True


_FLAVOURS: dict[str, type[CallsFunction]] = {
    "python": operators.PythonOperator,
    "stub": StubOperator,
    "branch": operators.BranchPythonOperator,
    "short_circuit": operators.ShortCircuitOperator,
    "sensor": PythonSensor,
    "virtualenv": operators.PythonVirtualenvOperator,
    "external_python": operators.ExternalPythonOperator,
    "branch_virtualenv": operators.BranchPythonVirtualenvOperator,
    "branch_external_python": operators.BranchExternalPythonOperator,
}


_BASH_ARGUMENTS = with_newer(RECORD["operators"]["BashOperator"]["takes"], "BashOperator")


def _check_context_parameters(parameters: Parameters) -> None:
    """Airflow gives each parameter that is named like a key of the context the default None."""
    keys = context_keys().intersection(parameters.names)
    for name in keys:
        if (default := parameters.defaults.get(name)) is not None:
            refuse(
                ValueError(f"{name!r} is a key of Airflow's context, so its default can only be None"),
                default,
            )
    required = [name for name in parameters.positional if name not in parameters.defaults] if keys else []
    for name, following in pairwise(required):
        if name in keys and following not in keys:
            refuse(ValueError(f"{name!r} is a key of Airflow's context, so it must come after {following!r}"))


def _check_mapping(method: str, given: dict[str, Any]) -> None:
    for name in context_keys().intersection(given):
        refuse(ValueError(f"{name!r} is a key of Airflow's context, so {method}() cannot be given it"))


def _options_to_map(options: dict[str, Any], takes: frozenset[str] | None, twice: set[str]) -> dict[str, Any]:
    """Airflow loads a mapped @task whatever its arguments are, and fails each instance as it starts."""
    known = BASE_ARGUMENTS.union(options if takes is None else takes)
    faults = [
        f"@task takes no argument {name!r}.{did_you_mean(name, known)}"
        for name in options
        if name not in known
    ]
    faults += [f"{name!r} is given to both partial() and expand()." for name in twice]
    if not faults:
        return options

    def fail(_context: Context) -> None:
        raise TypeError(faults[0])

    sites.note("mapped-argument", f"Each instance of this task fails as it starts: {faults[0]}")
    return {name: value for name, value in options.items() if name in known} | {"pre_execute": fail}


class TaskFactory:
    def __init__(self, function: Callable[..., Any], flavour: str, options: dict[str, Any]) -> None:
        if "self" in parameters_of(function).names:
            raise TypeError("@task cannot be put on a method")
        self.function = self.__wrapped__ = function
        if not hasattr(function, "__name__"):
            refuse(TypeError(f"@task takes a function with a name, not a {type(function).__name__}"))
        self.__name__ = getattr(function, "__name__", "task")
        self._flavour = flavour
        self._options = options
        self._fixed: dict[str, Any] = {}
        self._marks: dict[str, Any] = {}

    def _with(self, options: dict[str, Any], fixed: dict[str, Any], **marks: Any) -> TaskFactory:
        copy = TaskFactory(self.function, self._flavour, self._options | options)
        copy._fixed, copy._marks = self._fixed | fixed, self._marks | marks
        return copy

    def override(self, **options: Any) -> TaskFactory:
        return self._with(options, {})

    def partial(self, **fixed: Any) -> TaskFactory:
        _check_mapping("partial", fixed)
        for name in fixed.keys() & self._fixed.keys():
            refuse(TypeError(f"{name!r} is given to partial() twice"))
        return self._with({}, fixed)

    def __call__(self, *args: Any, **kwargs: Any) -> PlainXComArg:
        if self._fixed:
            refuse(TypeError("After partial(), a task is made by expand() and not by a call"))
        return self._make(args, kwargs, None).output

    def expand(self, **named: Any) -> PlainXComArg:
        _check_mapping("expand", named)
        parameters_of(self.function).check_call((), named)
        self._check_rule(named.values())
        return finish_mapping(self._make((), self._fixed, Expansion(named))).output

    def expand_kwargs(self, rows: Any, *, strict: bool = True) -> PlainXComArg:
        if isinstance(rows, list):
            self._check_rule(each for row in rows if isinstance(row, dict) for each in row.values())
        return finish_mapping(self._make((), self._fixed, Expansion(rows=rows))).output

    def _check_rule(self, mapped: Iterable[Any]) -> None:
        if (
            any(isinstance(each, XComArg) for each in mapped)
            and self._options.get("trigger_rule") == "always"
        ):
            refuse(ValueError("A task that maps over a result cannot have the trigger rule always"))

    def _make(
        self, args: tuple[Any, ...], kwargs: dict[str, Any], expansion: Expansion | None
    ) -> CallsFunction:
        options = {"task_id": self.__name__, **self._options}
        marks = dict(self._marks)
        if "on_failure_fail_dagrun" in options:
            marks["on_failure_fail_dagrun"] = options.pop("on_failure_fail_dagrun")
        if marks.get("is_teardown"):
            if "trigger_rule" in options:
                raise ValueError("A teardown task's trigger rule cannot be set")
            options["trigger_rule"] = "all_done_setup_success"
        dag, group = placement(options.get("dag"), options.get("task_group"))
        full_id = group.child_id(options["task_id"]) if group else options["task_id"]
        if dag and full_id in dag.task_dict:
            options["task_id"] = next_free(options["task_id"], full_id, dag.task_dict)

        parameters = parameters_of(self.function)
        defaults = default_args_for(options)
        unbound = parameters.names[len(args) :]
        kwargs = {name: defaults[name] for name in unbound if name in defaults} | kwargs
        parameters.check_call(args, kwargs)
        kind = _FLAVOURS.get(self._flavour, _ScriptedCall)
        takes = _BASH_ARGUMENTS if self._flavour == "bash" else kind._takes
        if expansion:
            options = _options_to_map(options, takes, expansion.inputs.keys() & self._fixed.keys())
        elif self._flavour == "bash":
            reject_unknown("@task.bash", options, BASE_ARGUMENTS | _BASH_ARGUMENTS)
        task = object.__new__(kind)
        vars(task).update(
            _expansion=expansion,
            _takes=takes,
            custom_operator_name="@task" if self._flavour == "python" else f"@task.{self._flavour}",
            _arguments={name: value for name, value in options.items() if name not in BASE_ARGUMENTS},
        )
        task.__init__(python_callable=self.function, op_args=args, op_kwargs=kwargs, **options)
        if not expansion:
            _check_context_parameters(parameters)
        if marks.get("on_failure_fail_dagrun") is True and not marks.get("is_teardown"):
            refuse(ValueError("Only a teardown task takes on_failure_fail_dagrun"))
        if options.get("multiple_outputs") is None:
            marks["multiple_outputs"] = None
        vars(task).update(marks)
        task._check_role()
        task._wire()
        return task


def has_multiple_outputs(task: Any) -> bool:
    """Unless it is set, a decorated function's return annotation says."""
    if task.multiple_outputs is not None or not isinstance(task, CallsFunction):
        return bool(task.multiple_outputs)
    annotation = annotation_of(parameters_of(task.python_callable).function, "return")
    origin = typing.get_origin(annotation) or annotation
    return isinstance(origin, type) and issubclass(origin, Mapping)


class Decorators:
    def __init__(self, **options: Any) -> None:
        self._options = options

    def __getattr__(self, flavour: str) -> Callable[..., Any]:
        if flavour.startswith("_"):
            raise AttributeError(flavour)
        # Providers add flavours of their own, so only a near miss is taken for a slip.
        if flavour not in _FLAVOURS and (meant := get_close_matches(flavour, _FLAVOURS, 1, 0.8)):
            raise AttributeError(f"There is no @task.{flavour}. Did you mean @task.{meant[0]}?")
        return functools.partial(self._decorate, flavour)

    def __call__(self, python_callable: Any = None, **options: Any) -> Any:
        return self._decorate("python", python_callable, **options)

    def _decorate(self, flavour: str, python_callable: Any = None, **options: Any) -> Any:
        if flavour.endswith("external_python") and python_callable is not None:
            if "python" in options:
                raise TypeError(f"The first argument of @task.{flavour} is its python, which is given twice")
            python_callable, options = None, {"python": python_callable, **options}
        if python_callable is None:
            return lambda function: TaskFactory(function, flavour, self._options | options)
        if not callable(python_callable):
            raise TypeError("@task takes keyword arguments only, such as @task(task_id=...)")
        return TaskFactory(python_callable, flavour, self._options | options)

    def run_if(self, condition: Callable[[Context], Any], skip_message: str | None = None) -> Any:
        return self.skip_if(lambda context: not condition(context), skip_message)

    def skip_if(self, condition: Callable[[Context], Any], skip_message: str | None = None) -> Any:
        def decorate(factory: TaskFactory) -> TaskFactory:
            def check(context: Context) -> None:
                if condition(context):
                    raise AirflowSkipException(skip_message or "The task's condition says to skip it.")
                if earlier := factory._options.get("pre_execute"):
                    earlier(context)

            return factory.override(pre_execute=check)

        return decorate


task = Decorators()


def _marked(function: Any, **marks: Any) -> TaskFactory:
    if isinstance(function, GroupFactory):
        refuse(TypeError("A task group cannot be a setup or a teardown"))
    return (function if isinstance(function, TaskFactory) else task(function))._with({}, {}, **marks)


def setup(function: Any) -> TaskFactory:
    return _marked(function, is_setup=True)


def teardown(function: Any = None, *, on_failure_fail_dagrun: bool = False) -> Any:
    mark = functools.partial(_marked, is_teardown=True, on_failure_fail_dagrun=on_failure_fail_dagrun)
    return mark(function) if function else mark


class _AssetOperator(operators.PythonOperator):
    def execute(self, context: Context) -> Any:
        own = {"self": self.outlets[0], "context": context}
        names = [name for name in parameters_of(self.python_callable).names if name not in context]
        self.op_kwargs = {name: own.get(name) or Asset(name) for name in names}
        return self._call(context)


class asset:
    """Declares an asset, and a Dag of one task that updates it."""

    def __init__(self, *, schedule: Any, dag_id: str | None = None, **options: Any) -> None:
        self._asset = {
            key: options.pop(key) for key in ("name", "uri", "group", "extra", "watchers") if key in options
        }
        self._dag = {"schedule": schedule, **options}
        self._outlets: Any = None
        self._dag_id = dag_id

    def __call__(self, decorated: Any) -> Asset:
        function = decorated.function if isinstance(decorated, TaskFactory) else decorated
        options = decorated._options if isinstance(decorated, TaskFactory) else {}
        parameters = parameters_of(function)
        if function.__name__ != function.__qualname__:
            refuse(ValueError("@asset cannot be put on a function inside another, or on a method"))
        if parameters.takes_more or parameters.takes_any_name or function.__code__.co_posonlyargcount:
            refuse(
                TypeError(
                    "The function of an @asset cannot take *args, **kwargs or a positional-only argument"
                )
            )
        if "outlets" in options:
            refuse(TypeError("The @task under an @asset cannot have outlets"))
        named: dict[str, Any] = {"name": function.__name__, **self._asset}
        made = Asset(**named)
        with DAG(self._dag_id or str(made.name), **self._dag):
            options = {"task_id": function.__name__, **options, "outlets": self._outlets or [made]}
            _AssetOperator(python_callable=function, **options).custom_operator_name = "@asset"
        return made

    @classmethod
    def multi(cls, *, outlets: Any, **options: Any) -> asset:
        if not outlets:
            refuse(ValueError("@asset.multi needs outlets"), outlets)
        made = cls(**options)
        made._outlets = outlets
        return made
