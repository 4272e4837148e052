/** Values as people read them. Times come worded from the server, in their model's own zone. */

import type { Contact, Load, Node, Span, Status } from "./api";
import { clock } from "./live.svelte";

const SECONDS_IN = { d: 86400, h: 3600, min: 60, s: 1 };
const SOURCES: Record<string, string> = {
  model: "source table",
  file: "source file",
  api: "source API",
  hardcoded: "inline source",
  unregistered: "not registered",
};

/** In the largest unit that it is a whole number of. */
export function duration(seconds: number): string {
  const [unit, size] = Object.entries(SECONDS_IN).find(([, size]) => seconds % size === 0) ?? ["s", 1];
  return `${seconds / size} ${unit}`;
}

export function ago(moment: string | number): string {
  const seconds = Math.max(0, (clock.now - new Date(moment).getTime()) / 1000);
  const [unit, size] = Object.entries(SECONDS_IN).find(([, size]) => seconds >= size) ?? ["s", 1];
  return `${Math.floor(seconds / size)} ${unit} ago`;
}

/** Like "1,200 rows in 3.5 s". It is empty where state does not know. */
export function load({ rows, seconds }: Load): string {
  if (rows === null || seconds === null) return "";
  const took = seconds < 0.9995 ? `${Math.max(1, Math.round(seconds * 1000))} ms` : `${seconds.toFixed(1)} s`;
  return `${count(rows, "row")} in ${took}`;
}

/** For a list whose heading names the zone. */
export function withoutZone(span: Span, zone: string): string {
  return span.words.replace(` (${zone})`, "");
}

export function contacts(people: Contact[]): string {
  return people.map(({ name, email }) => [name, email].filter(Boolean).join(" ")).join(", ");
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** A name's qualifier and its last part. Only tables have qualifiers; a file's dot is its extension. */
export function split(node: Node): [string, string] {
  const dot = node.kind === "file" || node.kind === "api" ? -1 : node.name.lastIndexOf(".");
  return [node.name.slice(0, Math.max(dot, 0)), node.name.slice(dot + 1)];
}

export function kind(node: Node): string {
  return node.managed ? node.kind : (SOURCES[node.kind] ?? "source");
}

/** Like "1 failed, 2 blocked". */
export function owed({ error, running, blocked, pending, unasked }: Status): string {
  const numbers = Object.entries({ failed: error, running, blocked, pending, due: unasked });
  return numbers.flatMap(([word, number]) => (number ? [`${number.toLocaleString("en")} ${word}`] : [])).join(", ");
}

/** A few words for a card or a row. */
export function summary(status: Status): string {
  const { condition, root, rebuilding } = status.health;
  if (condition !== "healthy") return root === status.name ? condition : `${condition}, held up`;
  if (rebuilding) return `${rebuilding.toLocaleString("en")} to rebuild`;
  return owed(status) || (status.light === "applied" ? "healthy" : "no windows yet");
}
