"""Runs one task of a loaded Dag, from binding its arguments to the message that reports its state."""

import posixpath
from collections.abc import Mapping
from typing import Any

from dagwright.host.errors import describe, frames_of
from dagwright.host.guard import PastLimit, guard
from dagwright.host.importer import importer
from dagwright.host.process import clock
from dagwright.host.record import to_json
from dagwright.host.sites import given
from dagwright.host.stand_ins import StandIn, StandInUsed
from dagwright.run import context as contexts
from dagwright.run.comm import Message, comm
from dagwright.run.deferral import defer_message
from dagwright.run.logs import Log
from dagwright.run.network import answer_urllib
from dagwright.run.scripted import render_scripted
from dagwright.run.serde import deserialize
from dagwright.run.task_instance import TaskInstance
from dagwright.run.templates import Templates
from dagwright.sdk import exceptions, pendulum
from dagwright.sdk.airflow_2 import old_context
from dagwright.sdk.callables import CallsFunction
from dagwright.sdk.dag import DAG
from dagwright.sdk.decorators import has_multiple_outputs
from dagwright.sdk.operator import BaseOperator, default_args_for
from dagwright.sdk.params import references_in
from dagwright.sdk.secrets import masked
from dagwright.sdk.sensor import seconds_of
from dagwright.sdk.xcom import RETURN_KEY

_LOGGER = "airflow.task"


def step(number: int, detail: Any = None, rendered: Any = None) -> None:
    shown = {"detail": detail, "rendered": rendered and masked(to_json(rendered))}
    comm.emit(
        {"type": "step", "step": number}
        | {name: to_json(value) for name, value in shown.items() if value is not None}
    )


def _unmapped(task: BaseOperator, mapped: dict[str, Any]) -> BaseOperator:
    """The operator of one mapped instance."""
    if isinstance(task, CallsFunction) and "python_callable" in vars(task):
        task.op_kwargs = task.op_kwargs | mapped
        return task
    defaults = default_args_for({"dag": task.dag, "task_group": task.task_group})
    made = type(task)(
        task_id=task._name, dag=DAG("unmapped", default_args=defaults), **task._arguments | mapped
    )
    vars(made).update({name: value for name, value in vars(task).items() if name != "_expansion"})
    return made


def _is_mapped_over(task: BaseOperator) -> bool:
    mappers = (each._mapped_by and each._mapped_by._expansion for each in task._downstream)
    inputs = [expansion.inputs for expansion in mappers if expansion]
    direct = [
        value for each in inputs for value in each.values() if not isinstance(value, (list, tuple, dict))
    ]
    return not task._mapped_by and any(source.operator is task for _, source in references_in(direct, ""))


class Runner:
    def __init__(self, startup: Message, log: Log, entry: str, *, renders_only: bool) -> None:
        self._entry = entry
        self._renders_only = renders_only
        self._startup = startup
        self._details = startup["ti_context"]
        self._log = log
        self._context: dict[str, Any] = {}

    def run(self, task: BaseOperator) -> Message | None:
        """The terminal message. There is none where the scenario takes over."""
        ti = TaskInstance(self._startup, task)
        ti._context = self._context = contexts.current = contexts.context_for(ti, self._details)
        self._context.update(old_context(self._context))
        ti._templates = Templates(self._context, posixpath.dirname(given.locate(self._entry)))
        if importer.has_run("urllib"):
            answer_urllib()
        StandIn.in_task = True
        try:
            if self._renders_only:
                rendered = render_scripted(ti, self._warn)
                step(5, masked(to_json(rendered)), rendered)
                return step(6)
            self._bind(ti)
            try:
                result = self._invoke(ti.task)
            except exceptions.TaskDeferred as deferred:
                message = defer_message(deferred)
                self._wrap_up({})
                return message
            self._wrap_up({} if result is None else {"returned": result})
            self._push(ti, result)
        except exceptions.AirflowRescheduleException as later:
            self._wrap_up({})
            return {
                "type": "RescheduleTask",
                "reschedule_date": later.reschedule_date.isoformat(),
                **self._end(),
            }
        except exceptions.AirflowSkipException as skip:
            self._wrap_up({})
            self._log.line("info", _LOGGER, f"The task skips itself. {skip}".strip())
            self._call_back("on_skipped_callback")
            return {"type": "TaskState", "state": "skipped", **self._end()}
        except BaseException as error:
            if guard.halted:
                raise
            return self._fail(error)
        self._call_back("on_success_callback")
        events = self._context["outlet_events"].records()
        return {"type": "SucceedTask", "task_outlets": [], "outlet_events": events, **self._end()}

    def removed(self) -> Message | None:
        if self._renders_only:
            return self._leave_unrendered("The sandbox does not find the task in its file.")
        return {"type": "TaskState", "state": "removed", **self._end()}

    def abort(self, error: BaseException) -> Message | None:
        """Fails a try that did not load or was halted. No more of the user's code is run."""
        if self._renders_only:
            return self._leave_unrendered(describe(error))
        self._context = {}
        return self._fail(error)

    def _warn(self, message: str) -> None:
        self._log.line("warning", _LOGGER, message)

    def _leave_unrendered(self, reason: str) -> None:
        self._warn(f"The templates were not rendered. {reason}")
        step(6)

    def _fail(self, error: BaseException) -> Message:
        message = describe(error)
        more: Message = {"standIn": error.package} if isinstance(error, StandInUsed) else {}
        if isinstance(error, PastLimit):
            more["pastLimit"] = True
        self._log.end_lines()
        self._log.line("error", _LOGGER, message, frames=frames_of(error), failure=True, **more)
        step(7, {"error": message})
        is_final = isinstance(error, (exceptions.AirflowFailException, exceptions.AirflowSensorTimeout))
        retries = self._details["should_retry"] and not is_final
        self._context["exception"] = error
        self._call_back("on_retry_callback" if retries else "on_failure_callback")
        if retries:
            return {"type": "RetryTask", "retry_reason": message[:500], **self._end()}
        return {"type": "TaskState", "state": "failed", **self._end()}

    def _bind(self, ti: TaskInstance) -> None:
        task = ti.task
        comm.ask_all([ti._request_for(source.operator, source.key) for source in task._sources.values()])
        mapped = task._expansion.arguments_at(self._context) if task._expansion else None
        if mapped is not None and "python_callable" not in vars(task):
            task._arguments = ti._render_arguments(task._arguments)
        else:
            ti._templates.render_fields(task, set())
        if mapped is not None:
            ti.task = self._context["task"] = _unmapped(task, mapped)
        rendered = {name: getattr(ti.task, name, None) for name in task.template_fields}
        step(5, ti.task._inputs() | (mapped or {}), rendered or None)

    def _invoke(self, task: BaseOperator) -> Any:
        context, method = self._context, self._details["next_method"]
        step(6)
        if task.execution_timeout:
            timeout = seconds_of(task.execution_timeout)
            clock.alarm = (
                clock.now + timeout,
                exceptions.AirflowTaskTimeout(f"It ran for its {timeout:g} s"),
            )
        if before := vars(task)["_pre_execute"]:
            before(context)
        task.pre_execute(context)
        self._call_back("on_execute_callback")
        if method:
            result = task.resume_execution(method, deserialize(self._details["next_kwargs"] or {}), context)
        else:
            result = task.execute(context)
        clock.alarm = None
        if after := vars(task)["_post_execute"]:
            after(context, result)
        task.post_execute(context, result)
        return result

    def _push(self, ti: TaskInstance, result: Any) -> None:
        task = ti.task
        value = result if task.do_xcom_push else None
        if _is_mapped_over(task) and not isinstance(value, (list, tuple, Mapping)):
            raise TypeError(
                f"Another task maps over this result, so it must be a list or a dict, not {value!r}"
            )
        if value is None:
            return
        if has_multiple_outputs(task):
            if not isinstance(value, Mapping) or not all(isinstance(key, str) for key in value):
                raise TypeError("A task with multiple_outputs must return a dict whose keys are strings")
            for key, item in value.items():
                ti.xcom_push(key, item)
        ti.xcom_push(RETURN_KEY, value)

    def _wrap_up(self, detail: dict[str, Any]) -> None:
        self._log.end_lines()
        step(7, detail)

    def _call_back(self, name: str) -> None:
        """A callback's fault is logged, and changes nothing."""
        chosen = getattr(self._context.get("task"), name, None)
        for callback in chosen if isinstance(chosen, list) else [] if chosen is None else [chosen]:
            try:
                callback(self._context)
            except (Exception, StandInUsed) as error:
                guard.arm(guard.too_long)
                self._log.line("error", _LOGGER, f"{name} failed. {describe(error)}", frames=frames_of(error))

    def _end(self) -> Message:
        return {"end_date": pendulum.now().isoformat()}
