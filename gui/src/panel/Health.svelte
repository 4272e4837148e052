<!-- A model's health, in the words of `bollhav status`, and how far it is loaded. -->
<script lang="ts">
  import type { Details } from "../api";
  import { lookOf } from "../looks";
  import { openModel } from "../view.svelte";
  import { ago, contacts, count, load, owed } from "../words";

  const { details }: { details: Details } = $props();
  const { status, timeline } = $derived(details);
  const { health, words } = $derived(status);
  const windows = $derived(timeline.reduce((sum, it) => sum + (it.status === "due" ? 0 : it.windows), 0));
  const facts = $derived({
    loaded: words.loaded_until,
    owed: owed(status),
    "last load": status.last_applied && [ago(status.last_applied), load(status)].filter(Boolean).join(", "),
    owners: contacts(health.owners),
    state: status.is_stateless && "none; this is what its ledger says",
  });
</script>

{#if health.condition !== "healthy"}
  <div class={["cause", lookOf(status)]}>
    {#if health.since}<small>{health.condition} since {words.since}</small>{/if}
    <p>{health.cause}</p>
    {#if health.root && health.root !== status.name}
      <button class="link" onclick={() => openModel(health.root!, health.window)}>Go to the root cause</button>
    {/if}
  </div>
{/if}
{#if health.rebuilding}
  <label>
    Rebuilding after a change: {health.rebuilding.toLocaleString("en")} of {count(windows, "window")} left
    <progress max={windows} value={windows - health.rebuilding}></progress>
  </label>
{/if}
<dl>
  {#each Object.entries(facts).filter(([, value]) => value) as [name, value] (name)}
    <dt>{name}</dt>
    <dd title={name === "last load" ? words.last_applied : null}>{value}</dd>
  {/each}
</dl>

<style>
  .cause {
    padding: 8px 12px;
    border-left: 3px solid var(--tone);
    border-radius: 4px 8px 8px 4px;
    background: color-mix(in srgb, var(--tone) 9%, transparent);
  }
  progress {
    display: block;
    width: 100%;
    accent-color: var(--running);
  }
</style>
