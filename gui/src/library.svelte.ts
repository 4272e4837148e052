/** The chosen environment's models, and which of them the view asks for. */

import { query, type Details, type Environment, type Lineage, type Node, type Status } from "./api";
import { edgeId, Links } from "./graph/links";
import { Live } from "./live.svelte";
import { show, view } from "./view.svelte";

const EXPRESSION = /[[\]()&|+]|^not:/;

class Library {
  environments = new Live<Environment[]>();
  lineage = new Live<Lineage>();
  overview = new Live<Status[]>();
  outdated = new Live<string[]>();
  selection = new Live<string[]>();
  details = new Live<Details>();

  nodes = $derived(new Map(this.lineage.value?.nodes.map((node) => [node.name, node])));
  statuses = $derived.by(() => {
    const outdated = new Set(this.outdated.value);
    return new Map(this.overview.value?.map((it) => [it.name, { ...it, outdated: outdated.has(it.name) }]));
  });
  links = $derived(new Links(this.lineage.value?.edges ?? []));
  problem = $derived(this.lineage.problem ?? this.overview.problem);

  /** The open model's full name, which a link may have shortened. */
  opened = $derived(this.nodes.has(view.model) ? view.model : (this.details.value?.status.name ?? view.model));
  related = $derived(this.nodes.has(this.opened) ? this.links.around(this.opened, view.focus) : null);

  /** The ids of the edges that the open model's chain of blockers runs along. */
  shut = $derived(
    new Set(this.details.value?.blockers.flatMap(({ model, waits_for }) => waits_for.map((it) => edgeId(it, model)))),
  );

  /** What the search and the status filter leave. */
  matches = $derived.by(() => {
    const text = view.q.trim();
    const selected = new Set(this.selection.problem ? [] : this.selection.value);
    const found = EXPRESSION.test(text)
      ? (node: Node) => selected.has(node.name)
      : (node: Node) => node.name.toLowerCase().includes(text.toLowerCase()) || node.tags.includes(text);
    const lit = (node: Node) => !view.status || this.statuses.get(node.name)?.light === view.status;
    return new Set([...this.nodes.values()].filter((node) => found(node) && lit(node)).map((node) => node.name));
  });

  /** What is drawn: the focus, else the matches with their neighbours. As text, so that it changes only if they do. */
  #drawn = $derived.by(() => {
    if (view.focus && this.related) return JSON.stringify([...this.related].sort());
    const near = [...this.matches].flatMap((name) => [name, ...this.links.next(name)]);
    return JSON.stringify([...new Set(near)].sort());
  });
  drawn = $derived(new Set<string>(JSON.parse(this.#drawn)));

  /** Call it while the root component starts. */
  follow() {
    $effect(() => this.environments.follow("api/environments"));
    $effect(() => this.lineage.follow(`api/graph${query({ env: view.env })}`));
    $effect(() => this.overview.follow(`api/status${query({ env: view.env })}`));
    const lit = $derived(!!this.overview.value); // the slower question must not hold the lights up
    $effect(() => this.outdated.follow(lit ? `api/outdated${query({ env: view.env })}` : null));
    $effect(() => {
      const tags = view.q.trim();
      return this.selection.follow(EXPRESSION.test(tags) ? `api/select${query({ env: view.env, tags })}` : null, true);
    });
    this.#openLinked(new URLSearchParams(location.search).get("tags"));
    let shown = "";
    $effect(() => {
      const { env, model: name, since, until } = view;
      const url = name && this.nodes.get(name)?.managed !== false && `api/model${query({ env, name, since, until })}`;
      const same = shown === (shown = query({ env, name }));
      return this.details.follow(url || null, same);
    });
  }

  /** A link may give a tag expression. It opens the model if it selects only one, and else is a search. */
  #openLinked(tags: string | null) {
    if (!tags) return;
    show({ q: tags.includes("[") ? tags : `[${tags}]` }, "replaceState");
    const linked = view.q;
    let settled = false;
    $effect(() => {
      const names = this.selection.value;
      if (settled || !names) return;
      settled = true;
      if (names.length === 1 && view.q === linked) show({ q: "", model: names[0], focus: "lineage" }, "replaceState");
    });
  }
}

export const library = new Library();
