import random
import sys
import time
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from datetime import time as time_of_day
from typing import Any, ClassVar

from dagwright.host.sites import is_users
from dagwright.host.stand_ins import StandIn
from dagwright.run.comm import comm
from dagwright.sdk import pendulum
from dagwright.sdk.callables import CallsFunction, isolated
from dagwright.sdk.exceptions import AirflowException, AirflowFailException, AirflowSkipException
from dagwright.sdk.operator import BASE_ARGUMENTS, BaseOperator
from dagwright.sdk.params import Context
from dagwright.sdk.states import WeekDay
from dagwright.standard.triggers import DagStateTrigger


class ScriptedOperator(BaseOperator):
    """An operator whose work lies outside the sandbox. It takes any arguments, and the scenario plays it."""

    _takes = None

    def __init__(self, **kwargs: Any) -> None:
        self._given = {name: value for name, value in kwargs.items() if name not in BASE_ARGUMENTS}
        super().__init__(**{name: value for name, value in kwargs.items() if name in BASE_ARGUMENTS})

    def __getattr__(self, name: str) -> Any:
        given = vars(self).get("_given", {})
        if name in given or name in self.template_fields:
            return given.get(name)
        try:
            return super().__getattr__(name)
        except AttributeError:
            # A subclass's own `execute` may use any member of the provider's class, such as its hook.
            if StandIn.in_task and is_users(sys._getframe(1).f_code) and not name.startswith("__"):
                return StandIn(f"{getattr(type(self), '_absent_base', type(self).__name__)}.{name}")
            raise

    def _inputs(self) -> dict[str, Any]:
        """Its template fields are not known, and a result is of no use in any other."""
        return vars(self).get("_given", self._arguments if self._expansion else {}) | super()._inputs()

    def _assigned(self, name: str, value: Any) -> None:
        if name not in BASE_ARGUMENTS and not name.startswith("_") and not hasattr(BaseOperator, name):
            self._arguments[name] = vars(self).setdefault("_given", {})[name] = value
            self._wire()

    def _is_scripted(self) -> bool:
        return type(self).execute is ScriptedOperator.execute

    def execute(self, context: Context) -> Any:
        return StandIn(f"the work of {type(self).__name__}")()


class KnownScriptedOperator(ScriptedOperator):
    """One whose arguments and template fields were recorded."""

    _inputs = BaseOperator._inputs
    _assigned = BaseOperator._assigned

    def __init__(self, **kwargs: Any) -> None:
        if self._takes is None:
            super().__init__(**kwargs)
        else:
            super(ScriptedOperator, self).__init__(**kwargs)


class EmptyOperator(BaseOperator):
    def execute(self, context: Context) -> Any:
        pass


class PythonOperator(CallsFunction):
    def execute(self, context: Context) -> Any:
        return self._call(context)


class PythonVirtualenvOperator(PythonOperator):
    """Its function runs here, not in an environment of its own."""

    _function = isolated


class ExternalPythonOperator(PythonOperator):
    _function = isolated


class BaseBranchOperator(BaseOperator):
    _branches_by: ClassVar[str | None] = "task-ids"

    def choose_branch(self, context: Context) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no choose_branch method")

    def execute(self, context: Context) -> Any:
        choice = self.choose_branch(context)
        ids = [choice] if isinstance(choice, str) else [] if choice is None else choice
        if not isinstance(ids, Iterable):
            raise AirflowException(f"A branch returns a task id, a list of them or None, not {choice!r}")
        followed: set[BaseOperator] = set()
        for each in ids:
            node = self.dag.task_dict.get(each) or self.dag.task_group_dict.get(each)
            if not node:
                raise AirflowException(f"The branch chose {each!r}, which is no task or group of this Dag")
            for root in node.roots:
                followed.update([root, *root.get_flat_relatives()])
        context["ti"]._skip([task for task in self._downstream if task not in followed])
        return choice


class BranchPythonOperator(BaseBranchOperator, PythonOperator):
    def choose_branch(self, context: Context) -> Any:
        return self._call(context)


class BranchPythonVirtualenvOperator(BranchPythonOperator):
    _function = isolated


class BranchExternalPythonOperator(BranchPythonOperator):
    _function = isolated


class ShortCircuitOperator(PythonOperator):
    _branches_by: ClassVar[str | None] = "short-circuit"

    def __init__(self, *, ignore_downstream_trigger_rules: bool = True, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.ignore_downstream_trigger_rules = ignore_downstream_trigger_rules

    def execute(self, context: Context) -> Any:
        condition = self._call(context)
        if not condition:
            after = self.get_flat_relatives() if self.ignore_downstream_trigger_rules else self._downstream
            context["ti"]._skip([task for task in after if not task.is_teardown])
        return condition


def is_week_day(wanted: Any, moment: datetime) -> bool:
    days = [wanted] if isinstance(wanted, (str, int)) else wanted
    return moment.isoweekday() in [WeekDay[day.upper()] if isinstance(day, str) else day for day in days]


class _BranchByClock(BaseBranchOperator):
    def __init__(
        self,
        *,
        follow_task_ids_if_true: Any,
        follow_task_ids_if_false: Any,
        use_task_logical_date: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.follow_task_ids_if_true = follow_task_ids_if_true
        self.follow_task_ids_if_false = follow_task_ids_if_false
        self.use_task_logical_date = use_task_logical_date

    def _holds(self, now: datetime) -> bool:
        raise NotImplementedError

    def choose_branch(self, context: Context) -> Any:
        now = context.get("logical_date") if self.use_task_logical_date else None
        holds = self._holds((now or pendulum.now()).astimezone(self.dag.timezone))
        return self.follow_task_ids_if_true if holds else self.follow_task_ids_if_false


class BranchDayOfWeekOperator(_BranchByClock):
    def __init__(self, *, week_day: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.week_day = week_day

    def _holds(self, now: datetime) -> bool:
        return is_week_day(self.week_day, now)


class BranchDateTimeOperator(_BranchByClock):
    def __init__(self, *, target_lower: Any, target_upper: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.target_lower = target_lower
        self.target_upper = target_upper

    def _holds(self, now: datetime) -> bool:
        lower, upper = (
            target
            and pendulum.instance(
                datetime.combine(now, target) if isinstance(target, time_of_day) else target, now.tzinfo
            )
            for target in (self.target_lower, self.target_upper)
        )
        if lower and upper and upper < lower and isinstance(self.target_upper, time_of_day):
            upper += timedelta(days=1)
        return not (lower and now < lower) and not (upper and now > upper)


class TriggerDagRunOperator(BaseOperator):
    def __init__(
        self,
        *,
        trigger_dag_id: str,
        trigger_run_id: str | None = None,
        conf: dict[str, Any] | None = None,
        logical_date: Any = ...,
        reset_dag_run: bool = False,
        wait_for_completion: bool = False,
        poke_interval: float = 60,
        allowed_states: list[str] | None = None,
        failed_states: list[str] | None = None,
        skip_when_already_exists: bool = False,
        fail_when_dag_is_paused: bool = False,
        note: str | None = None,
        deferrable: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.trigger_dag_id = trigger_dag_id
        self.trigger_run_id = trigger_run_id
        self.conf = conf
        self.logical_date = logical_date
        self.reset_dag_run = reset_dag_run
        self.wait_for_completion = wait_for_completion
        self.poke_interval = poke_interval
        self.failed_states = ["failed"] if failed_states is None else failed_states
        self.end_states = [*(allowed_states or ["success"]), *self.failed_states]
        self.skip_when_already_exists = skip_when_already_exists
        self.fail_when_dag_is_paused = fail_when_dag_is_paused
        self.note = note
        self.deferrable = deferrable

    def execute(self, context: Context) -> Any:
        dag_id = self.trigger_dag_id
        if self.fail_when_dag_is_paused and comm.ask({"type": "GetDag", "dag_id": dag_id}).get("is_paused"):
            raise AirflowException(f"Dag {dag_id!r} is paused")
        # A run's id is made from the time, and two real processes never read the same time.
        now = datetime.now(UTC) + timedelta(microseconds=random.randrange(1, 1000))
        date = now if self.logical_date is ... else self.logical_date
        date = pendulum.parse(date) if isinstance(date, str) else date
        run = {"dag_id": dag_id, "run_id": self.trigger_run_id or f"manual__{(date or now).isoformat()}"}
        details = {"logical_date": date and date.isoformat(), "conf": self.conf, "note": self.note}
        reply = comm.ask({"type": "TriggerDagRun", **run, **details, "reset_dag_run": self.reset_dag_run})
        if reply.get("error") == "DAGRUN_ALREADY_EXISTS":
            exists = AirflowSkipException if self.skip_when_already_exists else AirflowFailException
            raise exists(f"The run {run['run_id']!r} exists already")
        if reply["type"] == "ErrorResponse":
            raise AirflowException(reply["detail"]["message"])
        context["ti"].xcom_push("trigger_run_id", run["run_id"])
        if self.wait_for_completion and self.deferrable:
            trigger = DagStateTrigger(dag_id, self.end_states, [run["run_id"]], self.poke_interval)
            self.defer(trigger=trigger, method_name="execute_complete")
        while self.wait_for_completion:
            time.sleep(self.poke_interval)
            if (state := comm.ask({"type": "GetDagRunState", **run})["state"]) in self.end_states:
                return self._end(state)
        return None

    def execute_complete(self, _context: Context, event: Any) -> None:
        self._end(event[1][event[1]["run_ids"][0]])

    def _end(self, state: str) -> None:
        if state in self.failed_states:
            raise AirflowException(f"The run of {self.trigger_dag_id!r} ended as {state}")
