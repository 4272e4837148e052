/** The server's JSON, which `bollhav/gui/documents.py` makes from the dataclasses of `bollhav.state.readers`. */

export type Condition = "unknown" | "failing" | "late" | "undecided" | "outdated" | "healthy";
export type Bounds = { since: string | null; until: string | null };
export type Span = Bounds & { words: string };
export type Contact = { name?: string; email?: string };

export type Node = { name: string; managed: boolean; kind: string; chunk: string | null; tags: string[] };
export type Edge = {
  upstream: string;
  downstream: string;
  contract: string | null;
  fresh_within_seconds: number | null;
  freshness_scope: string | null;
};
export type Lineage = { nodes: Node[]; edges: Edge[] };

export type Health = {
  condition: Condition;
  since: string | null;
  cause: string;
  root: string | null;
  window: Bounds | null;
  owners: Contact[];
  outdated: number;
  rebuilding: number;
};
export type Load = { rows: number | null; seconds: number | null };
export type Status = Record<"pending" | "running" | "blocked" | "error" | "unasked", number> &
  Load & {
    name: string;
    light: string;
    last_applied: string | null;
    is_stateless: boolean;
    health: Health;
    words: Record<"since" | "loaded_until" | "last_applied", string | null>;
  };
export type Picture = { lineage: Lineage; statuses: Status[]; unreachable: string[] };

export type Stretch = Span & { status: string; windows: number };
export type Window = Span & Load & { status: string; blocked_reason: string | null };
export type Blocker = {
  depth: number;
  model: string;
  window: Span | null;
  cause: string;
  explanation: string;
  waits_for: string[];
  contract: string | null;
};
export type RecordedError = Span & {
  id: number;
  run_id: string;
  error_type: string;
  message: string;
  traceback: string;
  users_frame: string;
  created_at: string;
  raised: string;
  repeats: number;
  is_mended: boolean;
};
export type Metadata = {
  description?: string;
  database?: string;
  write_mode?: string;
  refresh?: string;
  tags?: string[];
  batching?: { chunk?: string };
  people?: Record<string, Contact[]>;
  columns?: { name: string; type?: string; primary_key?: boolean; unique?: boolean }[];
};
export type Details = {
  status: Status;
  metadata: Metadata;
  zone: string;
  begins: string | null;
  ends: string | null;
  asked: Span | null;
  command: string | null;
  timeline: Stretch[];
  outdated: Span[];
  windows: Window[];
  blockers: Blocker[];
  errors: RecordedError[];
  hides_tracebacks: boolean;
};

/** `status` is the HTTP status, or 0 where the server did not answer. */
export type Problem = { status: number; message: string };
export type Answer = { text: string } | { problem: Problem };

export async function ask(url: string, signal: AbortSignal): Promise<Answer> {
  try {
    const response = await fetch(url, { signal, cache: "no-store" });
    if (response.ok) return { text: await response.text() };
    const { detail } = await response.json().catch(() => ({}));
    const message = typeof detail === "string" ? detail : `The page's server answered ${response.status}.`;
    return { problem: { status: response.status, message } };
  } catch {
    return { problem: { status: 0, message: "The page's server does not answer." } };
  }
}

export function query(values: Record<string, string>): string {
  const text = new URLSearchParams(Object.entries(values).filter(([, value]) => value)).toString();
  return text && `?${text}`;
}
