/** The chosen environment's models, and which of them the view asks for. */

import { query, type Details, type Lineage, type Node, type Picture } from "./api";
import { edgeId, Links } from "./graph/links";
import { Live } from "./live.svelte";
import { lookOf, LOOKS, urgency } from "./looks";
import { show, view } from "./view.svelte";

const EXPRESSION = /[[\]()&|+]|^not:/;
const SELDOM_MS = 60_000;

class Library {
  sandboxes = new Live<string[]>(SELDOM_MS);
  picture = new Live<Picture>();
  selection = new Live<string[]>(SELDOM_MS);
  details = new Live<Details>();

  /** As text, so that the graph is laid out again only if it has changed. */
  #lineage = $derived(JSON.stringify(this.picture.value?.lineage ?? { nodes: [], edges: [] }));
  lineage: Lineage = $derived(JSON.parse(this.#lineage));
  nodes = $derived(new Map(this.lineage.nodes.map((node) => [node.name, node])));
  statuses = $derived(new Map(this.picture.value?.statuses.map((it) => [it.name, it])));
  links = $derived(new Links(this.lineage.edges));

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
    const hasLook = (node: Node) => {
      const status = view.status ? this.statuses.get(node.name) : undefined;
      return !view.status || (status && lookOf(status) === view.status);
    };
    return new Set([...this.nodes.values()].filter((node) => found(node) && hasLook(node)).map((node) => node.name));
  });

  /** The matches, with the most urgent first and the sources last. */
  ranked = $derived.by(() => {
    const place = (name: string) => {
      const status = this.statuses.get(name);
      return status ? urgency(status) : Object.keys(LOOKS).length;
    };
    return [...this.matches].sort((one, other) => place(one) - place(other));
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
    const where = () => ({ env: view.env, target: view.target });
    $effect(() => this.picture.follow(`api/picture${query(where())}`));
    // The picture comes first, as the two would slow each other down.
    const hasAnswer = $derived(!!(this.picture.value ?? this.picture.problem));
    $effect(() => this.sandboxes.follow(hasAnswer ? `api/sandboxes${query({ target: view.target })}` : null));
    $effect(() => {
      const tags = view.q.trim();
      return this.selection.follow(EXPRESSION.test(tags) ? `api/select${query({ ...where(), tags })}` : null, true);
    });
    this.#openLinked(new URLSearchParams(location.search).get("tags"));
    const isSource = $derived(this.nodes.get(view.model)?.managed === false);
    let shown = "";
    $effect(() => {
      const model = { ...where(), name: view.model };
      const isSame = shown === query(model);
      shown = query(model);
      const url = `api/model${query({ ...model, since: view.since, until: view.until })}`;
      return this.details.follow(view.model && !isSource ? url : null, isSame);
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
