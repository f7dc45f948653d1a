"""Calls the body of every task of a Dag file. `observe.ts` says what a request and a behaviour hold."""

import contextlib
import copy
import datetime
import inspect
import io
import json
import random
import zlib
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from airflow.sdk import DAG, XComArg

from dagwright.run import context as contexts
from dagwright.sdk.dag import declaring

RESULT = "return_value"
DAY = datetime.datetime(2027, 1, 4, tzinfo=datetime.UTC)
CONTEXT_KEYS = """conn dag dag_run data_interval_end data_interval_start ds ds_nodash inlets logical_date macros
outlets outlet_events params run_id task task_instance ti ts ts_nodash var""".split()


def _plain(value: Any) -> Any:
    return json.loads(
        json.dumps(value, default=lambda other: type(other).__name__, skipkeys=True), parse_constant=str
    )


def _keep_signature_rules(signature: inspect.Signature) -> None:
    """Airflow gives each context parameter of a decorated function the default None, and allows it no other."""
    parameters = signature.parameters.values()
    if any(each.name in CONTEXT_KEYS and each.default not in (None, each.empty) for each in parameters):
        raise ValueError("a context parameter has a default")
    signature.replace(
        parameters=[each.replace(default=None) if each.name in CONTEXT_KEYS else each for each in parameters]
    )


class Call:
    """One task's call. It is also the `ti` that the body is given."""

    def __init__(self, task: Any, request: dict[str, Any]) -> None:
        is_edited = task.dag.dag_id == request["dag"]
        self._request = request
        self._was = dict(request["was"] if is_edited else [])
        self._pins = {
            pin["name"]: pin for pin in request["pins"] if is_edited and pin["task"] == task.task_id
        }
        self.task = task
        self.try_number = 1
        self.behaviour: dict[str, Any] = {
            "dag": task.dag.dag_id,
            "task": task.task_id,
            "reads": [],
            "said": [],
        }

    def __repr__(self) -> str:
        return "<ti>"

    @property
    def task_id(self) -> str:
        self.behaviour["readsOwnId"] = True
        return self.task.task_id

    def xcom_push(self, key: str, value: Any) -> None:
        self.behaviour["said"].append([key, _plain(value)])

    def xcom_pull(self, task_ids: Any = None, dag_id: Any = None, key: str = RESULT, **_: Any) -> Any:
        if isinstance(task_ids, list | tuple):
            return [self.xcom_pull(each, dag_id, key) for each in task_ids]
        if task_ids not in self.task.dag.task_dict:
            return None
        self.behaviour["reads"].append(self._was.get(task_ids, task_ids))
        return self._xcom(self.behaviour["reads"][-1], key)

    def _xcom(self, old_id: str, key: str) -> Any:
        known = dict(self._request["results"]).get(old_id)
        value = known if key == RESULT else known.get(key) if isinstance(known, dict) else None
        return (
            zlib.crc32(f"{self._request['salt']} {old_id} {key}".encode()) % 100
            if value is None
            else copy.deepcopy(value)
        )

    def _resolved(self, value: Any) -> Any:
        if isinstance(value, XComArg):
            source = next(iter(value._references()))
            return self._xcom(self._was.get(source.operator.task_id, source.operator.task_id), source.key)
        if type(value) is dict:
            return {key: self._resolved(item) for key, item in value.items()}
        return type(value)(map(self._resolved, value)) if type(value) in (list, tuple) else value

    def _context(self) -> dict[str, Any]:
        dates = dict.fromkeys(("logical_date", "data_interval_start", "data_interval_end"), DAY)
        return (
            dict.fromkeys(CONTEXT_KEYS)
            | dates
            | {
                "ti": self,
                "task_instance": self,
                "task": self,
                "ds": "2027-01-04",
                "ds_nodash": "20270104",
                "ts": DAY.isoformat(),
                "run_id": "run",
                "templates_dict": self._resolved(vars(self.task).get("templates_dict")),
                "params": {
                    name: getattr(param, "value", param) for name, param in self.task.dag.params.items()
                },
                "dag_run": SimpleNamespace(conf={}, run_id="run", logical_date=DAY),
            }
        )

    def _call_function(self, function: Callable[..., Any], context: dict[str, Any]) -> Any:
        signature = inspect.signature(function)
        if (self.task.custom_operator_name or "").startswith("@"):
            try:
                _keep_signature_rules(signature)
            except ValueError as error:
                self.behaviour["refused"] = str(error)
        bound = signature.bind_partial(
            *self._resolved(self.task.op_args), **self._resolved(self.task.op_kwargs)
        )
        for name, parameter in signature.parameters.items():
            pin = self._pins.get(name)
            if parameter.kind is parameter.VAR_KEYWORD:
                bound.arguments[name] = context | bound.arguments.get(name, {})
            elif pin and "from" in pin:
                bound.arguments[name] = self._xcom(pin["from"], pin.get("key", RESULT))
            elif pin and "value" in pin:
                bound.arguments[name] = pin["value"]
            elif (pin or name not in bound.arguments) and parameter.kind is not parameter.VAR_POSITIONAL:
                unwired = (
                    self._request["unwired"] if parameter.default is parameter.empty else parameter.default
                )
                bound.arguments[name] = context.get(name, unwired)
        self.behaviour["given"] = _plain(bound.arguments)
        return function(*bound.args, **bound.kwargs)

    def _invoke(self) -> Any:
        task, context = self.task, self._context()
        contexts.current = context
        if "python_callable" in vars(task):
            return self._call_function(task.python_callable, context)
        if type(task).execute.__module__.startswith(("dagwright", "airflow")) or self._pins:
            self.behaviour["isUncalled"] = True
            return None
        operator = copy.copy(task)
        vars(operator).update({name: self._resolved(vars(task).get(name)) for name in task.template_fields})
        return operator.execute(context)

    def run(self) -> dict[str, Any]:
        random.seed(1)
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            try:
                self.behaviour["result"] = _plain(self._invoke())
            except (Exception, SystemExit) as error:
                self.behaviour["error"] = type(error).__name__
        contexts.current = {}
        self.behaviour["said"].append(printed.getvalue())
        return self.behaviour


def call_tasks(module: dict[str, Any], request: str) -> None:
    """The behaviours leave the sandbox as the description of one more Dag."""
    dags = dict.fromkeys(
        [*declaring.registered, *(each for each in module.values() if isinstance(each, DAG))]
    )
    asked = json.loads(request)
    behaviours = [Call(task, asked).run() for dag in dags for task in dag.tasks]
    module["_behaviours"] = DAG("behaviours", description=json.dumps(behaviours))
