"""Arguments whose value is known only in a run."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import _host
from dagwright.host.refusals import did_you_mean, refuse
from dagwright.host.sites import sites
from dagwright.sdk.param_schema import broken_keyword, unknown_type

if TYPE_CHECKING:
    from dagwright.sdk.xcom import PlainXComArg

type Context = dict[str, Any]

_REMOVED_ARGUMENTS = frozenset(
    """schedule_interval timetable concurrency default_view orientation full_filepath provide_context task_concurrency
    execution_date fail_stop use_dill use_task_execution_date use_task_execution_day""".split()
)
_SUCCESSORS: dict[str, str] = json.loads(_host.constant("new_arguments"))


def reject_unknown(owner: str, given: dict[str, Any], known: frozenset[str]) -> dict[str, Any]:
    """The known ones. An argument of Airflow 2 is noted, so that the Dag can be drawn with its fix."""
    if known.issuperset(given):
        return given
    for name in sorted(given.keys() - known):
        if name in _REMOVED_ARGUMENTS:
            sites.note("removed-argument", name)
        else:
            refuse(TypeError(f"{owner} takes no argument {name!r}.{did_you_mean(name, known)}"))
    renamed = {name if name in known else _SUCCESSORS.get(name): value for name, value in given.items()}
    return {name: value for name, value in renamed.items() if name and name in known}


class Deferred:
    def _references(self) -> Iterator[PlainXComArg]:
        return iter(())

    def resolve(self, context: Context) -> Any:
        raise NotImplementedError


class Param:
    def __init__(self, default: Any = ..., description: str | None = None, **schema: Any) -> None:
        self._has_default = default is not ...
        self.value = default if self._has_default else None
        self.description = description
        self.schema = schema.get("schema", schema)
        _check_json(self.value)


class ParamsDict(dict[str, Any]):
    """Looking a name up gives its value, while `items` gives each `Param` as it is."""

    def __getitem__(self, name: str) -> Any:
        param = self.get_param(name)
        if isinstance(param, Param) and param._has_default:
            _check_fit(name, param.value, param)
        return value_of(param)

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default  # noqa: SIM401

    def get_param(self, name: str) -> Any:
        return super().__getitem__(name)

    def dump(self) -> dict[str, Any]:
        return {name: value_of(param) for name, param in self.items()}


def _check_json(value: Any) -> None:
    try:
        json.dumps(value)
    except TypeError as error:
        refuse(ValueError(f"A param's value must be JSON. {error}"), value, since_3=True)


def _check_fit(name: str, value: Any, param: Param, *grounds: Any) -> None:
    if keyword := broken_keyword(value, param.schema):
        message = f"The value of the param {name!r} does not fit its {keyword}"
        refuse(ValueError(message), value, param.schema[keyword], *grounds)


def check_params(params: dict[str, Any], *, schedule: Any = None, above: ParamsDict | None = None) -> None:
    """Nobody fills in the params of a scheduled run, so each needs a default that fits. `above` are a task's Dag's."""
    for name, param in params.items():
        if not isinstance(param, Param):
            _check_json(param)
            if above and name in above and isinstance(above.get_param(name), Param):
                _check_fit(name, param, above.get_param(name))
        elif unknown := unknown_type(param.schema):
            refuse(ValueError(f"The type {unknown!r} of the param {name!r} is none of JSON's"), unknown)
        elif schedule is not None and param._has_default:
            _check_fit(name, param.value, param, schedule)
        elif schedule is not None:
            refuse(ValueError(f"A Dag with a schedule needs a default for its param {name!r}"), schedule)


def value_of(param: Any) -> Any:
    return param.value if isinstance(param, Param) else param


class DagParam(Deferred):
    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return f"params.{self.name}"

    def resolve(self, context: Context) -> Any:
        return context["params"][self.name]


class literal(Deferred):
    """Keeps a value from being read as a template."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __repr__(self) -> str:
        return repr(self.value)

    def resolve(self, context: Context) -> Any:
        return self.value


class TakesResults:
    _sources: dict[str, PlainXComArg]
    """The results of other tasks that it was given, by where they are among its inputs."""


def references_in(value: Any, path: str) -> Iterator[tuple[str, PlainXComArg]]:
    """The results of other tasks that a value holds, each with where in the value it is."""
    if isinstance(value, Deferred):
        found = list(value._references())
        for index, reference in enumerate(found):
            yield (path if len(found) == 1 else f"{path}[{index}]", reference)
    elif isinstance(value, TakesResults):
        yield from references_in(value._sources, path)
    elif isinstance(value, (list, tuple, set, dict)):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if not isinstance(item, (str, int, float)):
                yield from references_in(item, f"{path}[{key}]")
