// Plays runs. This is the whole engine, so the page loads it only when it is needed.

export { handlerDag } from "../../graph/lone-handler.ts";
export { BOUNDS } from "../config.ts";
export { reportRun } from "../report.ts";
export { LIFECYCLE_STEPS } from "../runtime.ts";
export { checkExpectations, resultOf } from "../scenario/expectations.ts";
export { Session, type Stop } from "../session.ts";
export type { Component, EventOf, SimEvent } from "../state/events.ts";
export type { Breakpoint, StepUnit } from "../timeline/stops.ts";
export type { View } from "../view.ts";
export type { Fix } from "../why/fixes.ts";
