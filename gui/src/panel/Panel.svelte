<script lang="ts">
  import Icon from "../Icon.svelte";
  import { library } from "../library.svelte";
  import { lookOf } from "../looks";
  import NodeRow from "../NodeRow.svelte";
  import { openModel, show, view } from "../view.svelte";
  import { ago, duration, kind, split } from "../words";
  import Blockers from "./Blockers.svelte";
  import Command from "./Command.svelte";
  import Definition from "./Definition.svelte";
  import Errors from "./Errors.svelte";
  import Health from "./Health.svelte";
  import Timeline from "./Timeline.svelte";
  import Windows from "./Windows.svelte";

  const FOCUSES = { upstream: "Upstream", lineage: "Both", downstream: "Downstream" };

  const node = $derived(library.nodes.get(library.opened));
  const { value: details, problem, isLive, askedAt } = $derived(library.details);
  const [qualifier, name] = $derived(node ? split(node) : ["", library.opened]);
  const neighbours = $derived({
    Reads: library.links.upstreams(library.opened),
    "Read by": library.links.downstreams(library.opened),
  });
  /** A chain of one link may only repeat the cause that stands above it. */
  const showsChain = $derived.by(() => {
    if (!details?.blockers.length) return false;
    const { blockers, status } = details;
    const [{ window, explanation }] = blockers;
    const isSameWindow = (window?.since ?? null) === (status.health.window?.since ?? null);
    return blockers.length > 1 || !isSameWindow || !status.health.cause.endsWith(explanation);
  });
  const hasOpenError = $derived(details?.errors.some((it) => !it.is_mended));

  function contractWith(upstream: string): string | undefined {
    const edge = library.lineage.edges.find((it) => it.upstream === upstream && it.downstream === library.opened);
    const bound = edge?.fresh_within_seconds ? `, fresh within ${duration(edge.fresh_within_seconds)}` : "";
    return edge?.contract ? edge.contract + bound : undefined;
  }

  /** Moves the focus, and with it the scroll, to the top when the panel opens and when other windows are chosen. */
  function takeFocus(heading: HTMLElement) {
    void [view.since, view.until]; // which makes it run again when they change
    heading.focus();
  }
</script>

{#snippet errors()}
  {#if details?.errors.length}<section aria-label="Errors"><Errors {details} /></section>{/if}
{/snippet}

<article aria-label="Model" class={{ old: !isLive }}>
  <section aria-label="Health">
    <div class="title">
      <h2 tabindex="-1" {@attach takeFocus}><small>{qualifier}</small>{name}</h2>
      {#if details}
        {const look = $derived(lookOf(details.status))}
        {const { condition } = $derived(details.status.health)}
        <span class={["badge", look]}><Icon name={look} />{look === condition ? look : `${condition}, ${look}`}</span>
      {:else if node && !node.managed}
        <span class="badge"><Icon name={node.kind} />{kind(node)}</span>
      {/if}
      <button class="close" aria-label="Close" title="Close (Esc)" onclick={() => openModel("")}>
        <Icon name="close" size={18} />
      </button>
    </div>
    {#if details?.metadata.description}<p>{details.metadata.description}</p>{/if}
    {#if problem && (library.picture.isLive || !details)}
      <p class="problem" role="alert">
        {#if details}<strong>Not live.</strong> This panel was read {ago(askedAt)}.{/if}
        {problem.message}
      </p>
    {:else if node?.kind === "unregistered"}
      <p>Others wait for this model, but it has never run in this environment.</p>
    {:else if node && !node.managed}
      <p>Data enters here from outside. It has no state, so nothing waits for it.</p>
    {:else if !details}
      <small>Reading…</small>
    {/if}
    {#if details}<Health {details} />{/if}
  </section>
  {#if view.since || view.until}
    <section class="asked" aria-label="Chosen windows">
      <p>
        {#if details?.asked}
          Below is only <strong>{details.asked.words}</strong>.
          {#if !details.blockers.length}Nothing is owed there.{/if}
        {/if}
        <button class="link" onclick={() => openModel(view.model)}>Show all windows</button>
      </p>
    </section>
  {/if}
  {#if details}
    {#if showsChain}<section aria-label="Blockers"><Blockers blockers={details.blockers} /></section>{/if}
    {#if hasOpenError}{@render errors()}{/if}
    {#if details.command}<section aria-label="Command"><Command command={details.command} /></section>{/if}
    {#if details.timeline[0]?.since}<section aria-label="Timeline"><Timeline {details} /></section>{/if}
    {#if details.windows[0]?.since}<section aria-label="Windows"><Windows {details} /></section>{/if}
    {#if !hasOpenError}{@render errors()}{/if}
  {/if}
  {#each Object.entries(neighbours) as [heading, names] (heading)}
    {#if names.length && (details || !node?.managed)}
      <section aria-label={heading}>
        <h3>{heading}</h3>
        <ul class="rows">
          {#each names as name (name)}<NodeRow {name} note={heading === "Reads" ? contractWith(name) : ""} />{/each}
        </ul>
      </section>
    {/if}
  {/each}
  {#if node}
    <section class="focus" role="group" aria-label="Focus">
      <h3>Draw only</h3>
      {#each Object.entries(FOCUSES) as [focus, label] (focus)}
        <button
          class="control"
          aria-pressed={view.focus === focus}
          onclick={() => show({ focus: view.focus === focus ? "" : focus })}
        >
          {label}
        </button>
      {/each}
    </section>
  {/if}
  {#if details}<section aria-label="Definition"><Definition {details} /></section>{/if}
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
  .close {
    display: flex;
    margin: -10px;
    padding: 10px;
  }
  .problem {
    color: var(--failing);
  }
  .asked {
    padding-block: 8px;
    background: var(--sunken);
  }
  h2 {
    flex: 1;
    outline: none;
    scroll-margin: 100px;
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
  .focus h3 {
    margin-right: 4px;
  }
  .focus .control {
    height: 26px;
    font-size: 12px;
  }
  @media (max-width: 820px) {
    .focus {
      display: none;
    }
    section :global(.row) {
      padding-block: 8px;
    }
  }
</style>
