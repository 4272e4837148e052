<script lang="ts">
  import type { Details, Span } from "../api";
  import Icon from "../Icon.svelte";
  import { show, view } from "../view.svelte";
  import { count, instant, span } from "../words";

  const LISTED = 5;

  const { details }: { details: Details } = $props();
  const { timeline, outdated } = $derived(details);
  const [first, last] = $derived([timeline[0].since, timeline.at(-1)!.until]);
  let all = $state(false);

  function extent({ since, until }: Span): string {
    if (!since || !until || !first || !last) return "left: 0; width: 100%";
    const at = (iso: string) => (100 * (Date.parse(iso) - Date.parse(first))) / (Date.parse(last) - Date.parse(first));
    return `left: min(${at(since)}%, 100% - 4px); width: ${at(until) - at(since)}%`;
  }

  const asked = (stretch: Span) => view.since === stretch.since && view.until === stretch.until;
  const ask = (stretch: Span) =>
    show(asked(stretch) ? { since: "", until: "" } : { since: stretch.since ?? "", until: stretch.until ?? "" });
</script>

<h3>Windows, in UTC</h3>
<div>
  <div class="bar" aria-hidden="true">
    {#each timeline as stretch}
      <button
        class={stretch.status}
        style={extent(stretch)}
        tabindex="-1"
        title="{stretch.status}: {span(stretch)}"
        onclick={() => ask(stretch)}
      ></button>
    {/each}
    {#each outdated as window}
      <span class="outdated" style={extent(window)} title="older than its inputs: {span(window)}"></span>
    {/each}
  </div>
  {#if first && last}<small class="axis"><span>{instant(first)}</span><span>{instant(last)}</span></small>{/if}
</div>
<ul class="rows">
  {#each timeline.toReversed().slice(0, all ? undefined : LISTED) as stretch}
    <li>
      <button class="row" aria-pressed={asked(stretch)} title={stretch.blocked_reason} onclick={() => ask(stretch)}>
        <Icon name={stretch.status} />{span(stretch)}
        <small>{stretch.units.toLocaleString("en")} {stretch.status}</small>
      </button>
    </li>
  {/each}
  {#each outdated.toReversed().slice(0, all ? undefined : LISTED) as window}
    <li class="row"><Icon name="outdated" />{span(window)}<small>older than its inputs</small></li>
  {/each}
</ul>
{#if !all && Math.max(timeline.length, outdated.length) > LISTED}
  <button class="link" onclick={() => (all = true)}>Show all {count(timeline.length + outdated.length, "row")}</button>
{/if}

<style>
  .bar {
    position: relative;
    height: 22px;
    overflow: hidden;
    border-radius: 5px;
    background: var(--sunken);
  }
  .bar > * {
    position: absolute;
    bottom: 0;
    z-index: 1;
    min-width: 4px;
    height: 100%;
    background: var(--tone);
  }
  /* Height and pattern tell the statuses apart too. */
  .bar .applied {
    z-index: 0;
    height: 55%;
  }
  .bar .blocked {
    background: repeating-linear-gradient(
      135deg,
      var(--tone) 0 4px,
      color-mix(in srgb, var(--tone) 45%, var(--surface)) 0 6px
    );
  }
  .bar .pending {
    border: 1px solid var(--tone);
    background: var(--surface);
  }
  .bar .error,
  .bar .running {
    z-index: 2;
  }
  .bar .outdated {
    bottom: 65%;
    height: 20%;
  }
  .axis {
    display: flex;
    justify-content: space-between;
    margin-top: 3px;
  }
</style>
