<script lang="ts">
  import Icon from "./Icon.svelte";
  import { library } from "./library.svelte";
  import { lookOf } from "./looks";
  import { openModel } from "./view.svelte";
  import { kind, split, summary } from "./words";

  type Props = { name: string; note?: string; withCause?: boolean; takesFocus?: boolean };
  const { name, note, withCause, takesFocus }: Props = $props();
  const node = $derived(library.nodes.get(name));
  const status = $derived(library.statuses.get(name));
  const look = $derived(status && lookOf(status));
  const below = $derived(withCause ? status?.health.cause : note);

  /** Takes the focus that a closed panel has dropped, but never from the search. */
  function pickUpFocus(button: HTMLElement) {
    if (takesFocus && document.activeElement === document.body) button.focus();
  }
</script>

{#if node}
  {const [qualifier, last] = $derived(split(node))}
  <li>
    <button class={["row", look]} onclick={() => openModel(name)} {@attach pickUpFocus}>
      <Icon name={look ?? node.kind} />
      <span><small>{qualifier && `${qualifier}.`}</small><strong>{last}</strong></span>
      {#if below}<small class="below">{below}</small>{/if}
      <small class={{ trouble: look && look !== "healthy" }}>{status ? summary(status) : kind(node)}</small>
    </button>
  </li>
{/if}

<style>
  button {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    gap: 0 8px;
  }
  .below {
    display: -webkit-box;
    grid-area: 2 / 2 / 3 / 4;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;
  }
  .trouble {
    color: var(--tone);
    font-weight: 600;
  }
</style>
