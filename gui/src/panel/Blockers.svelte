<script lang="ts">
  import type { Details } from "../api";
  import Icon from "../Icon.svelte";
  import { openModel } from "../view.svelte";

  const DEEPEST_INDENT = 6;
  const LOOK_OF: Record<string, string> = {
    waiting: "waiting",
    not_ready: "waiting",
    failed: "failing",
    crashed: "failing",
    never: "failing",
    unregistered: "failing",
    no_state: "unknown",
    running: "running",
    stale: "stale",
  };

  const { blockers }: { blockers: Details["blockers"] } = $props();
  const when = (index: number) => blockers[index]?.window?.words;
</script>

<h3>Why is this not loaded?</h3>
<ol>
  {#each blockers as { depth, model, window, cause, explanation, contract }, index}
    {const look = $derived(LOOK_OF[cause] ?? "pending")}
    <li
      class={[look, { root: cause !== "waiting", nested: depth }]}
      style:margin-left="{Math.min(depth, DEEPEST_INDENT) * 16}px"
    >
      <Icon name={look} />
      <div>
        <p><button class="link" onclick={() => openModel(model, window)}>{model}</button> {explanation}</p>
        <small>
          {[contract && `${contract} contract`, when(index) !== when(index - 1) && when(index)]
            .filter(Boolean)
            .join(" · ")}
          {#if depth && cause !== "waiting"}<strong>root cause</strong>{/if}
        </small>
      </div>
    </li>
  {/each}
</ol>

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
