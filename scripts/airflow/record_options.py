"""Gives the Airflow that runs this script each line of `core/checks/recordings/options.jsonl`, and writes its answers there.

A line's options go into a Dag in the serialised form that the TypeScript SDK sends, which no Python constructor sees.
Airflow's own code stores and schedules it. Only the worker is played: a first try fails if the line sets a retry option.
"""

import json
import re
import time
from datetime import UTC, datetime, timedelta
from typing import Any

from own_home import HOME, SANDBOX

# isort: split
from airflow.api_fastapi.execution_api.datamodels.taskinstance import TIRunContext
from airflow.dag_processing.collection import update_dag_parsing_results_in_db
from airflow.executors.local_executor import LocalExecutor
from airflow.jobs.job import Job
from airflow.jobs.scheduler_job_runner import SchedulerJobRunner
from airflow.models import DagModel, DagRun, TaskInstance
from airflow.models.dagbundle import DagBundleModel
from airflow.sdk import DAG, BaseOperator
from airflow.serialization.serialized_objects import LazyDeserializedDAG, SerializedDAG
from airflow.utils.db import initdb
from airflow.utils.session import create_session
from airflow.utils.types import DagRunTriggeredByType, DagRunType
from pydantic import TypeAdapter
from sqlalchemy import delete, select, update

RECORDING = SANDBOX.parents[1] / "core/checks/recordings/options.jsonl"
SOURCE = HOME / "bundle.min.mjs"
PASSES = 8
TIMETABLES = {"@once": "OnceTimetable", "@continuous": "ContinuousTimetable", None: "NullTimetable"}
DURATIONS = ("retry_delay", "max_retry_delay", "execution_timeout", "dagrun_timeout")

type Options = dict[str, Any]


def spelled(options: Options, date: Any, duration: Any) -> Options:
    named = {
        re.sub("[A-Z]", lambda big: f"_{big[0].lower()}", name): value for name, value in options.items()
    }
    dates = {name: date(datetime.fromisoformat(named[name])) for name in named if name.endswith("_date")}
    return named | dates | {name: duration(named[name]) for name in DURATIONS if name in named}


def serialised(dag_id: str, case: Options) -> Options:
    dag, task = (spelled(case.get(part, {}), datetime.timestamp, float) for part in ("dag", "task"))
    schedule = dag.pop("schedule", None)
    cron = {"expression": schedule, "timezone": "UTC", "interval": 0, "run_immediately": False}
    timetable = (
        {"__type": f"airflow.timetables.simple.{TIMETABLES[schedule]}", "__var": {}}
        if schedule in TIMETABLES
        else {"__type": "airflow.timetables.trigger.CronTriggerTimetable", "__var": cron}
    )
    with DAG(dag_id) as plain:
        BaseOperator(task_id="t")
    data = SerializedDAG.to_dict(plain)
    data["dag"] |= dag | {"timetable": timetable, "fileloc": str(SOURCE), "relative_fileloc": SOURCE.name}
    data["dag"]["tasks"][0]["__var"] |= task
    return data


def in_python(case: Options) -> None:
    dag, task = (
        spelled(case.get(part, {}), lambda date: date, lambda seconds: timedelta(seconds=seconds))
        for part in ("dag", "task")
    )
    with DAG("d", **dag) as made:
        BaseOperator(task_id="t", **task)
    made.validate()
    SerializedDAG.to_dict(made)


def store(data: Options) -> None:
    SerializedDAG.from_dict(json.loads(json.dumps(data)))
    with create_session() as session:
        errors: dict[Any, str] = {}
        update_dag_parsing_results_in_db(
            "b", None, [LazyDeserializedDAG(data=data)], errors, 0, set(), session
        )
        if errors:
            raise ValueError(errors)
        session.execute(update(DagModel).values(is_paused=DagModel.dag_id != data["dag"]["dag_id"]))


def play(data: Options, fails_once: bool) -> str:
    """The state of the task when the scheduler has done what it can."""
    dag, now = SerializedDAG.from_dict(data), datetime.now(UTC) - timedelta(minutes=1)
    runner = SchedulerJobRunner(Job(executor=LocalExecutor()))
    with create_session() as session:
        session.execute(delete(TaskInstance))
        session.execute(delete(DagRun))
        if not dag.timetable.can_be_scheduled:
            dag.create_dagrun(
                run_id="manual",
                logical_date=now,
                data_interval=(now, now),
                run_after=now,
                run_type=DagRunType.MANUAL,
                triggered_by=DagRunTriggeredByType.TEST,
                state="queued",
                session=session,
            )
    if dag.timetable.can_be_scheduled:
        # SQLite's clock has whole seconds, so a run that is due at once may not be so for it yet.
        time.sleep(1)
    state = "no run"
    for _ in range(PASSES):
        with create_session() as session:
            runner._do_scheduling(session)
        with create_session() as session:
            run = session.scalar(select(DagRun))
            ti = session.scalar(select(TaskInstance))
            state = f"run {run.state}, task {ti and ti.state}" if run else state
            if ti is None or ti.state != "queued":
                continue
            # A worker is told this as it starts.
            TypeAdapter(TIRunContext.model_fields["max_tries"].annotation).validate_python(ti.max_tries)
            if not fails_once or ti.try_number > 1:
                return "runs"
            ti.task = dag.get_task("t")
            ti.handle_failure("played", session=session)
            if ti.state == "failed":
                return "runs, with no retry"
            ti.end_date = now - timedelta(days=2)
            session.merge(ti)
    return state


def failure_of(step: Any, *given: Any) -> str | None:
    try:
        step(*given)
    except Exception as error:
        return type(error).__name__
    return None


def answer(case: Options, number: int) -> Options:
    data = serialised(f"dag_{number}", case)
    found = {"python": failure_of(in_python, case), "schema": failure_of(SerializedDAG.validate_schema, data)}
    if refusal := failure_of(store, data):
        found["stored"] = refusal
    else:
        try:
            found["outcome"] = play(data, fails_once="retr" in json.dumps(case).lower())
        except Exception as error:
            found["scheduler"] = type(error).__name__
    return {key: value for key, value in found.items() if value}


def main() -> None:
    SOURCE.write_text("// A bundle")
    initdb()
    with create_session() as session:
        session.add(DagBundleModel(name="b"))
    lines = []
    for number, line in enumerate(RECORDING.read_text().splitlines()):
        case = {key: value for key, value in json.loads(line).items() if key in ("dag", "task")}
        lines.append(json.dumps(case | {"airflow": answer(case, number)}, separators=(",", ":")) + "\n")
    RECORDING.write_text("".join(lines))


main()
