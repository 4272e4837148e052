/** The server's JSON. The shapes are the dataclasses of `bollhav.state.readers`. */

export const LIGHTS = ["error", "stale", "blocked", "running", "pending", "applied"] as const;
export type Light = (typeof LIGHTS)[number];

export type Span = { since: string | null; until: string | null };
export type Environment = { schema: string; suffix: string | null };
export type Node = { name: string; managed: boolean; kind: string; chunk: string | null; tags: string[] };
export type Edge = {
  upstream: string;
  downstream: string;
  contract: string | null;
  fresh_within_seconds: number | null;
  freshness_scope: string | null;
};
export type Lineage = { nodes: Node[]; edges: Edge[] };

export type Status = Record<"pending" | "running" | "blocked" | "error", number> & {
  name: string;
  light: Light;
  loaded_until: string | null;
  last_applied: string | null;
  overdue: boolean;
  has_table: boolean;
};
export type Stretch = Span & { status: Light; units: number; blocked_reason: string | null };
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
  created_at: string;
};
export type Metadata = {
  description?: string;
  database?: string;
  write_mode?: string;
  tags?: string[];
  batching?: { chunk?: string; tz?: string };
  contract?: { begin?: string; end?: string };
  people?: Record<string, { name?: string; email?: string }[]>;
  columns?: { name: string; type?: string; primary_key?: boolean; unique?: boolean }[];
};
export type Details = {
  status: Status;
  metadata: Metadata;
  timeline: Stretch[];
  outdated: Span[];
  blockers: Blocker[];
  errors: RecordedError[];
};

/** `status` is the HTTP status, or 0 where the server did not answer. */
export type Problem = { status: number; message: string };
export type Answer = { text: string } | { problem: Problem };

export async function ask(url: string, signal: AbortSignal): Promise<Answer> {
  try {
    const response = await fetch(url, { signal });
    if (response.ok) return { text: await response.text() };
    const { detail } = await response.json().catch(() => ({}));
    return { problem: { status: response.status, message: typeof detail === "string" ? detail : response.statusText } };
  } catch {
    return { problem: { status: 0, message: "The page's server does not answer." } };
  }
}

export function query(values: Record<string, string>): string {
  const text = new URLSearchParams(Object.entries(values).filter(([, value]) => value)).toString();
  return text && `?${text}`;
}
