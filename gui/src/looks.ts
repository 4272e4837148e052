/** How a model is drawn: by its condition, except that a healthy one is green only while it owes nothing. */

import type { Status } from "./api";

/** The most urgent first, each with what it means. */
export const LOOKS = {
  failing: "Its last run failed.",
  late: "A window has been owed for too long.",
  undecided: "It has changed, and its history awaits a decision.",
  outdated: "It is older than its inputs, or its table lacks what state calls applied.",
  unknown: "It cannot be looked into.",
  waiting: "It is healthy, and owes windows that are not late yet.",
  running: "It is healthy, and is loading now.",
  healthy: "It is healthy, and owes nothing.",
};
export type Look = keyof typeof LOOKS;

export function lookOf({ health, light }: Status): Look {
  if (health.condition !== "healthy") return health.condition;
  if (light === "running") return "running";
  return light === "applied" ? "healthy" : "waiting";
}

/** Lower is more urgent. A model that is only held up comes after the one that holds it up. */
export function urgency(status: Status): number {
  const isHeldUp = status.health.root !== null && status.health.root !== status.name;
  return Object.keys(LOOKS).indexOf(lookOf(status)) + (isHeldUp ? 0.5 : 0);
}

const OF_WINDOW: Record<string, string> = { applied: "healthy", error: "failing", blocked: "waiting", due: "pending" };

/** The icon and colour of a window's status. */
export const lookOfWindow = (status: string) => OF_WINDOW[status] ?? status;
