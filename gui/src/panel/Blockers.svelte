<script lang="ts">
  import type { Details } from "../api";
  import Icon from "../Icon.svelte";
  import { openModel, show, view } from "../view.svelte";
  import { span } from "../words";

  const DEEPEST_INDENT = 6;
  const LIGHT_OF: Record<string, string> = {
    waiting: "blocked",
    failed: "error",
    crashed: "error",
    never: "error",
    unregistered: "error",
    no_state: "error",
    running: "running",
    stale: "stale",
  };

  const { details }: { details: Details } = $props();
  const { blockers, outdated } = $derived(details);
  const when = (index: number) => blockers[index]?.window?.since && span(blockers[index].window);
</script>

<h3>{blockers.length ? "Why is this not loaded?" : "Nothing is owed"}</h3>
{#if view.since && view.until}
  <small>
    For {span(view)} ·
    <button class="link" onclick={() => show({ since: "", until: "" })}>ask about all windows</button>
  </small>
{/if}
{#if blockers.length}
  <ol>
    {#each blockers as { depth, model, cause, explanation, contract }, index}
      {const light = $derived(LIGHT_OF[cause] ?? "pending")}
      <li
        class={[light, { root: cause !== "waiting", nested: depth }]}
        style:margin-left="{Math.min(depth, DEEPEST_INDENT) * 16}px"
      >
        <Icon name={light} />
        <div>
          <p><button class="link" onclick={() => openModel(model)}>{model}</button> {explanation}</p>
          <small>
            {[contract, when(index) !== when(index - 1) && when(index)].filter(Boolean).join(" · ")}
            {#if depth && cause !== "waiting"}<strong>root cause</strong>{/if}
          </small>
        </div>
      </li>
    {/each}
  </ol>
{:else}
  <p>Every window that is due is applied{outdated.length ? ", but some are older than their inputs" : ""}.</p>
{/if}

<style>
  ol {
    display: grid;
    gap: 2px;
  }
  li {
    position: relative;
    display: flex;
    gap: 8px;
    padding: 5px 8px;
    border-radius: 8px;
  }
  li :global(svg) {
    margin-top: 2px;
  }
  div {
    flex: 1;
  }
  p {
    max-height: 9lh;
    overflow: auto;
  }
  .nested::before {
    content: "";
    position: absolute;
    top: -14px;
    left: -1px;
    width: 6px;
    height: 29px;
    border: solid var(--line);
    border-width: 0 0 1.5px 1.5px;
    border-bottom-left-radius: 6px;
  }
  .root {
    padding-block: 6px;
    background: color-mix(in srgb, var(--tone) 9%, transparent);
  }
  small {
    display: flex;
    justify-content: space-between;
    gap: 8px;
  }
  strong {
    flex: none;
    color: var(--tone);
  }
</style>
