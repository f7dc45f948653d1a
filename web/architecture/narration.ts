// A sentence for each step of a run. Names are in backticks, and are the user's text.

import type { Instance } from "../../core/runs/source.ts";
import { nameOf, SERVICE_NAMES } from "../../core/simulator/public/deployment.ts";
import type { Action, Executor } from "../../core/simulator/public/scenario.ts";
import type { Component, EventOf, SimEvent, View } from "../../core/simulator/public/session.ts";
import { listOf, quote } from "../../core/words.ts";
import type { Request, Terminal } from "../../sdk/runtime/messages.ts";

const ACTORS: Record<Component, string> = {
  ...SERVICE_NAMES,
  executor: "the executor",
  supervisor: "the supervisor",
  user: "at your request, the API server",
};

const NEXT_STOP: Record<Executor, string> = {
  local: "",
  sequential: "",
  celery: ", for the broker",
  kubernetes: ", which asks Kubernetes for a pod",
};

/** What follows the state in one of the simulator's own sentences. */
const reasonIn = (sentence: string): string => sentence.slice(sentence.indexOf(": "));

function runStep({ by, from, row }: EventOf<"run-state">, view: View): string {
  const run = `Dag Run of ${quote(row.dagId)}`;
  if (from === null) {
    const stores = `a queued ${run}, with a row for each Task Instance.`;
    const occasion = row.type === "scheduled" ? "the schedule is due" : "an Asset has been updated";
    if (row.type !== "manual") return `${occasion}, so the scheduler stores ${stores}`;
    return `${by === "user" ? "you trigger" : "a task triggers"} the Dag. The API server stores ${stores}`;
  }
  if (row.state === "running") return `the scheduler finds the queued ${run} in the database, and starts it.`;
  return `${ACTORS[by]} sets the ${run} to ${row.state}${reasonIn(view.runSentence(row.id))}`;
}

function stateStep({ by, from, row }: EventOf<"task-state">, view: View): string {
  const name = nameOf(row);
  if (from === null) return `the scheduler expands a mapped task, and adds a row for ${name}.`;
  const sets = `${ACTORS[by]} sets it to scheduled.`;
  switch (row.reason.kind) {
    case "ready":
      return `nothing upstream holds ${name} back, so ${sets}`;
    case "retry-due":
      return `the retry delay of ${name} is over, so ${sets}`;
    case "resumed":
      return `${by === "triggerer" ? `the trigger of ${name} fires` : `the wait of ${name} is over`}, so ${sets}`;
    case "queued":
      return `a slot is free, so the scheduler queues ${name} and hands it to the executor${NEXT_STOP[view.deployment().executor]}.`;
    case "started":
      return `a supervisor starts for ${name} on ${row.worker ? quote(row.worker) : "the scheduler's machine"}, and has the API server set it to running.`;
    default:
      return `${ACTORS[by]} sets ${name} to ${row.state}${reasonIn(view.sentence(row.id))}`;
  }
}

function wishOf(request: Request): string {
  switch (request.type) {
    case "GetXCom":
      return `for the XCom ${quote(request.key)} of ${quote(request.task_id)}`;
    case "SetXCom":
      return `to store the XCom ${quote(request.key)}`;
    case "GetVariable":
      return `for the Variable ${quote(request.key)}`;
    case "PutVariable":
      return `to set the Variable ${quote(request.key)}`;
    case "DeleteVariable":
      return `to delete the Variable ${quote(request.key)}`;
    case "GetConnection":
      return `for the Connection ${quote(request.conn_id)}`;
    case "SkipDownstreamTasks":
      return `to skip ${listOf(request.tasks.map(quote)) || "no task"}`;
    case "GetDag":
      return `whether ${quote(request.dag_id)} is paused`;
    case "TriggerDagRun":
      return `for a run of ${quote(request.dag_id)}`;
    case "GetPrevSuccessfulDagRun":
      return "for the dates of the last run that succeeded";
    case "GetAssetEventByAsset":
    case "GetAssetEventByAssetAlias":
      return "for the updates of an asset";
    case "GetDRCount":
    case "GetTICount":
    case "GetTaskStates":
    case "GetDagRunState":
      return `how the run of ${quote(request.dag_id)} stands`;
    case "CreateHITLDetailPayload":
      return "to put a question to a person";
    default:
      return `to ${request.type === "GetTaskStateStore" ? "read" : "change"} its state store`;
  }
}

function endOf(message: Terminal): string {
  if (message.type === "TaskState") return `its state is ${message.state}`;
  return {
    SucceedTask: "it has succeeded",
    RetryTask: "it has failed and may be retried",
    DeferTask: "it will wait for a trigger",
    RescheduleTask: "it will look again later",
    AwaitInputTask: "it will wait for an answer",
  }[message.type];
}

function messageStep(event: EventOf<"message">, name: string): string {
  if (event.to === "supervisor") {
    const { frame } = event;
    return frame.length === 3
      ? `${name} reports that ${endOf(frame[1])}. Its supervisor tells the API server, and the process ends.`
      : `${name} asks ${wishOf(frame[1])}. Its supervisor calls the API server, which goes to the database.`;
  }
  const [, body, error] = event.frame;
  if (body?.type === "StartupDetails")
    return `the supervisor has started a task process, and tells it to run try ${event.tryNumber} of ${name}.`;
  if (error) return `the API server refuses with ${quote(error.error)}, and the supervisor tells ${name}.`;
  return body && body.type !== "OKResponse"
    ? `the answer comes back from the database, through the API server and the supervisor, to ${name}.`
    : `the database has the change, and the supervisor tells ${name} that it may go on.`;
}

function actionStep(action: Action): string {
  if ("component" in action) {
    const { component } = action;
    const name = Object.hasOwn(SERVICE_NAMES, component) ? ACTORS[component as Component] : quote(component);
    return `you ${action.op} ${name}.`;
  }
  switch (action.op) {
    case "set-variable":
      return `you change the Variable ${quote(action.key)}, through the API server.`;
    case "set-connection":
      return `you change the Connection ${quote(action.id)}, through the API server.`;
    case "mark-run":
      return `you mark the run as ${action.state} in the UI.`;
    case "script":
      return "you change how the coming tries turn out.";
    case "kill":
      return `the supervisor of ${quote(action.task)} is killed, and its task process too.`;
    case "sigterm":
      return `you send SIGTERM to ${quote(action.task)}.`;
    default:
      return `you ${action.op === "respond" ? "answer" : action.op} ${quote(action.task)} in the UI.`;
  }
}

function tryStep(event: SimEvent, row: Instance): string {
  const name = nameOf(row);
  if (event.type === "message") return messageStep(event, name);
  if (event.type === "signal") return `the task process of ${name} gets ${event.signal}.`;
  if (event.type === "log" && event.line.logger === "supervisor") return `${name}: ${event.line.message}`;
  return `${name} prints a line. Its supervisor writes that to a log file, not to the database.`;
}

function stepText(event: SimEvent, view: View): string {
  switch (event.type) {
    case "parsed":
      return `the Dag processor reads ${quote(event.file)} from the Dag folder, and stores the structure of ${quote(event.dagId)} in the database.`;
    case "run-state":
      return runStep(event, view);
    case "task-state":
      return stateStep(event, view);
    case "action":
      return actionStep(event.action);
    default:
      return tryStep(event, view.instance(event.instance)!);
  }
}

/** `event` is the view's latest for which `isStep` holds. */
export function narrate(event: SimEvent, view: View): string {
  return stepText(event, view).replace(/^./, (first) => first.toUpperCase());
}
