<script lang="ts">
  import type { Details, Span } from "../api";
  import Icon from "../Icon.svelte";
  import { lookOfWindow } from "../looks";
  import { openModel } from "../view.svelte";
  import { withoutZone } from "../words";

  const LISTED = 5;

  const { details }: { details: Details } = $props();
  const { timeline, outdated, zone, asked, status } = $derived(details);
  const [first, last] = $derived([timeline[0].since, timeline.at(-1)!.until]);
  let all = $state(false);

  function extent({ since, until }: Span): string {
    if (!since || !until || !first || !last) return "left: 0; width: 100%";
    const at = (iso: string) => (100 * (Date.parse(iso) - Date.parse(first))) / (Date.parse(last) - Date.parse(first));
    return `left: min(${at(since)}%, 100% - 4px); width: ${at(until) - at(since)}%`;
  }

  const isAsked = (span: Span) => asked?.since === span.since && asked?.until === span.until;
  const ask = (span: Span) => openModel(status.name, isAsked(span) ? null : span);
</script>

{#snippet row(span: Span, look: string, note: string)}
  <li>
    <button class="row" aria-pressed={isAsked(span)} onclick={() => ask(span)}>
      <Icon name={look} />{withoutZone(span, zone)}<small>{note}</small>
    </button>
  </li>
{/snippet}

<h3>Timeline <span class="zone">({zone})</span></h3>
<div class="bar" aria-hidden="true">
  {#each timeline as stretch}
    <button
      class={lookOfWindow(stretch.status)}
      style={extent(stretch)}
      tabindex="-1"
      title="{stretch.status}: {stretch.words}"
      onclick={() => ask(stretch)}
    ></button>
  {/each}
  {#each outdated as span}
    <span class="outdated" style={extent(span)} title="older than its inputs: {span.words}"></span>
  {/each}
</div>
<ul class="rows">
  {#each timeline.toReversed().slice(0, all ? undefined : LISTED) as stretch}
    {@render row(stretch, lookOfWindow(stretch.status), `${stretch.windows.toLocaleString("en")} ${stretch.status}`)}
  {/each}
  {#each outdated.toReversed().slice(0, all ? undefined : LISTED) as span}
    {@render row(span, "outdated", "older than its inputs")}
  {/each}
</ul>
{#if !all && Math.max(timeline.length, outdated.length) > LISTED}
  <button class="link" onclick={() => (all = true)}>Show all {timeline.length + outdated.length}</button>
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
  .bar .healthy {
    z-index: 0;
    height: 55%;
  }
  .bar .waiting {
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
  .bar .failing,
  .bar .running {
    z-index: 2;
  }
  .bar .outdated {
    bottom: 65%;
    height: 20%;
  }
</style>
