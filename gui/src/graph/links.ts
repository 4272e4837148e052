import type { Edge } from "../api";

export const edgeId = (upstream: string, downstream: string) => JSON.stringify([upstream, downstream]);

/** The edges, by the node at either end. */
export class Links {
  #up = new Map<string, string[]>();
  #down = new Map<string, string[]>();

  constructor(edges: Edge[]) {
    for (const { upstream, downstream } of edges) {
      if (upstream === downstream) continue;
      this.#up.set(downstream, [...this.upstreams(downstream), upstream]);
      this.#down.set(upstream, [...this.downstreams(upstream), downstream]);
    }
  }

  upstreams = (name: string) => this.#up.get(name) ?? [];
  downstreams = (name: string) => this.#down.get(name) ?? [];
  next = (name: string) => [...this.upstreams(name), ...this.downstreams(name)];

  /** The node with all its "upstream" or all its "downstream" nodes; with both for any other direction. */
  around(name: string, direction: string): Set<string> {
    return new Set([
      ...(direction === "downstream" ? [] : reach(name, this.upstreams)),
      ...(direction === "upstream" ? [] : reach(name, this.downstreams)),
    ]);
  }
}

function reach(name: string, step: (name: string) => string[]): Set<string> {
  const found = new Set([name]);
  for (const at of found) for (const next of step(at)) found.add(next);
  return found;
}
