<script lang="ts">
  import Icon from "./Icon.svelte";
  import { library } from "./library.svelte";
  import { openModel } from "./view.svelte";
  import { kind, split, summary } from "./words";

  const { name }: { name: string } = $props();
  const node = $derived(library.nodes.get(name));
  const status = $derived(library.statuses.get(name));
</script>

{#if node}
  {const [qualifier, last] = $derived(split(node))}
  <li>
    <button class="row" onclick={() => openModel(name)}>
      <Icon name={status?.light ?? node.kind} />
      <span><small>{qualifier && `${qualifier}.`}</small><strong>{last}</strong></span>
      <small>{status ? summary(status) : kind(node)}</small>
    </button>
  </li>
{/if}
