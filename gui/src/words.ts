/** Values as people read them. Every instant is shown in UTC. */

import type { Node, Span, Status } from "./api";

const SECONDS_IN = { d: 86400, h: 3600, min: 60, s: 1 };
const SOURCES: Record<string, string> = {
  model: "source table",
  file: "source file",
  api: "source API",
  hardcoded: "inline source",
  unregistered: "not registered",
};

export function instant(iso: string): string {
  return new Date(iso).toISOString().slice(0, 16).replace("T", " ").replace(" 00:00", "");
}

export function span({ since, until }: Span): string {
  if (!since || !until) return "the whole table";
  const [from, to] = [instant(since), instant(until)];
  if (from.slice(0, 10) !== to.slice(0, 10)) return `${from} → ${to}`;
  return `${from.slice(0, 10)} ${from.slice(11) || "00:00"} → ${to.slice(11)}`;
}

/** In the largest unit that it is a whole number of. */
export function duration(seconds: number): string {
  const [unit, size] = Object.entries(SECONDS_IN).find(([, size]) => seconds % size === 0) ?? ["s", 1];
  return `${seconds / size} ${unit}`;
}

export function ago(iso: string): string {
  const seconds = (Date.now() - Date.parse(iso)) / 1000;
  const [unit, size] = Object.entries(SECONDS_IN).find(([, size]) => seconds >= size) ?? ["s", 1];
  return unit === "s" ? "just now" : `${Math.floor(seconds / size)} ${unit} ago`;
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

export function summary(status: Status & { outdated: boolean }): string {
  if (!status.has_table) return "no state table";
  if (status.light === "applied") {
    if (status.outdated) return "older than its inputs";
    if (status.overdue) return "next run is due";
    return status.loaded_until ? `until ${instant(status.loaded_until)}` : "applied";
  }
  const units = status[status.light === "stale" ? "blocked" : status.light];
  if (status.light === "error") return count(units, "error");
  return units ? `${units.toLocaleString("en")} ${status.light}` : "no windows yet";
}
