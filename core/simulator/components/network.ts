// What lies outside Airflow. It is the scenario that answers a task's HTTP requests.

import { answerTo, type HttpExchange, type HttpRequest } from "../scenario/http.ts";
import type { EventOf } from "../state/events.ts";
import type { TaskInstance } from "../state/rows.ts";
import type { World } from "../state/world.ts";

export function answerFetch(world: World, request: HttpRequest): HttpExchange {
  const { http } = world.settings;
  const found = answerTo(request, http, (index) => world.answersGiven.of(index));
  if ("unanswered" in found) return { request, ...found };
  const { url, method, body, times, ...reply } = http[found.index]!;
  world.answersGiven.add(found.index, 1);
  return { request, reply };
}

/** The first request that got no answer in the try that brought the instance to its state. */
export function unansweredRequestOf({ events }: World, row: TaskInstance): HttpRequest | undefined {
  let first: EventOf<"http"> | undefined;
  for (let at = row.since - 1; at >= 0; at--) {
    const event = events[at]!;
    if (!("instance" in event) || event.instance !== row.id) continue;
    if (event.type === "task-state") break;
    if (event.type === "http" && event.unanswered) first = event;
  }
  return first?.request;
}
