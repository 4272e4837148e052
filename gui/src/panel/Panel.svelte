<script lang="ts">
  import type { Status } from "../api";
  import Icon from "../Icon.svelte";
  import { library } from "../library.svelte";
  import NodeRow from "../NodeRow.svelte";
  import { openModel, show, view } from "../view.svelte";
  import { ago, instant, kind, split } from "../words";
  import Blockers from "./Blockers.svelte";
  import Definition from "./Definition.svelte";
  import Errors from "./Errors.svelte";
  import Timeline from "./Timeline.svelte";

  const FOCUSES = { upstream: "Upstream", lineage: "Both", downstream: "Downstream" };

  const node = $derived(library.nodes.get(library.opened));
  const details = $derived(library.details.value);
  const { loaded_until, last_applied }: Partial<Status> = $derived(details?.status ?? {});
  const [qualifier, name] = $derived(node ? split(node) : ["", library.opened]);
  const neighbours = $derived({
    Reads: library.links.upstreams(library.opened),
    "Read by": library.links.downstreams(library.opened),
  });
</script>

<article aria-label="Model">
  <section>
    <div class="title">
      <h2><small>{qualifier}</small>{name}</h2>
      {#if details}
        <span class={["badge", details.status.light]}><Icon name={details.status.light} />{details.status.light}</span>
      {:else if node && !node.managed}
        <span class="badge"><Icon name={node.kind} />{kind(node)}</span>
      {/if}
      <button aria-label="Close" title="Close (Esc)" onclick={() => openModel("")}>
        <Icon name="close" size={18} />
      </button>
    </div>
    {#if details?.metadata.description}<p>{details.metadata.description}</p>{/if}
    {#if last_applied}
      <small>
        {#if loaded_until}Loaded until {instant(loaded_until)} UTC ·{/if}
        <span title="{instant(last_applied)} UTC">
          {loaded_until ? "last applied" : "Applied"}
          {ago(last_applied)}
        </span>
      </small>
    {/if}
    {#if library.details.problem}
      <p role="alert">{library.details.problem.message}</p>
    {:else if node?.kind === "unregistered"}
      <p>Others wait for this model, but it has never run with state in this environment.</p>
    {:else if node && !node.managed}
      <p>Data enters here from outside. It has no state, so nothing waits for it.</p>
    {/if}
    {#if node}
      <div class="focus" role="group" aria-label="Focus">
        <small>Focus</small>
        {#each Object.entries(FOCUSES) as [focus, label] (focus)}
          <button
            class="control"
            aria-pressed={view.focus === focus}
            onclick={() => show({ focus: view.focus === focus ? "" : focus })}
          >
            {label}
          </button>
        {/each}
      </div>
    {/if}
  </section>
  {#if details}
    <section aria-label="Blockers"><Blockers {details} /></section>
    {#if details.timeline.length}<section aria-label="Timeline"><Timeline {details} /></section>{/if}
    {#if details.errors.length}<section aria-label="Errors"><Errors errors={details.errors} /></section>{/if}
  {/if}
  {#each Object.entries(neighbours) as [heading, names] (heading)}
    {#if names.length && (details || !node?.managed)}
      <section aria-label={heading}>
        <h3>{heading}</h3>
        <ul class="rows">
          {#each names as name (name)}<NodeRow {name} />{/each}
        </ul>
      </section>
    {/if}
  {/each}
  {#if details}<section aria-label="Definition"><Definition metadata={details.metadata} /></section>{/if}
</article>

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 9px;
    padding: 14px 18px;
    border-bottom: 1px solid var(--border);
  }
  section :global(.rows) {
    margin: 0 -8px;
  }
  .title,
  .focus,
  .badge {
    display: flex;
    align-items: center;
    gap: 6px;
  }
  .title {
    gap: 12px;
  }
  .title button {
    display: flex;
  }
  h2 {
    flex: 1;
    font-size: 19px;
    letter-spacing: -0.01em;
    line-height: 1.2;
  }
  h2 small {
    display: block;
    font-weight: 400;
    letter-spacing: 0;
  }
  .badge {
    flex: none;
    padding: 4px 10px 4px 8px;
    border-radius: 14px;
    background: color-mix(in srgb, var(--tone, var(--muted)) 11%, var(--surface));
    color: var(--tone, var(--muted));
    font-weight: 600;
  }
  .focus small {
    margin-right: 4px;
  }
  .focus .control {
    height: 26px;
    font-size: 12px;
  }
</style>
