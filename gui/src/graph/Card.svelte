<script lang="ts">
  import { Handle, Position, type NodeProps } from "@xyflow/svelte";
  import Icon from "../Icon.svelte";
  import { library } from "../library.svelte";
  import { lookOf } from "../looks";
  import { openModel, view } from "../view.svelte";
  import { kind, split, summary } from "../words";

  const { id }: NodeProps = $props();
  const node = $derived(library.nodes.get(id));
  const status = $derived(library.statuses.get(id));
  const look = $derived(status && lookOf(status));
  const aside = $derived(library.related ? !library.related.has(id) : !library.matches.has(id));
</script>

<Handle type="target" position={Position.Left} />
{#if node}
  {const [qualifier, name] = $derived(split(node))}
  <button
    class={["card", look, { source: !node.managed, aside, open: library.opened === id }]}
    title={id}
    aria-label="{id}: {status ? summary(status) : kind(node)}"
    onclick={() => openModel(id)}
  >
    <Icon name={look ?? node.kind} size={20} />
    <span class="text">
      {#if view.detail === "lappland"}
        <strong><small>{qualifier.split(".").at(-1)}</small> {name}</strong>
      {:else}
        {#if qualifier}
          <small class="above"><span>{qualifier}</span><span>{node.kind === "view" ? "view" : node.chunk}</span></small>
        {/if}
        <strong>{name}</strong>
        <small class={{ trouble: look && look !== "healthy" }}>
          {status ? summary(status) : kind(node)}
        </small>
      {/if}
    </span>
  </button>
{/if}
<Handle type="source" position={Position.Right} />

<style>
  .card {
    display: flex;
    align-items: center;
    gap: 9px;
    width: 100%;
    height: 100%;
    padding: 0 10px;
    border: 1px solid color-mix(in srgb, var(--tone, var(--line)) 60%, var(--border));
    border-radius: 10px;
    background: color-mix(in srgb, var(--tone, var(--surface)) 8%, var(--surface));
    box-shadow: 0 1px 3px #0000001a;
    pointer-events: all;
  }
  .healthy {
    border-color: var(--line);
    background: var(--surface);
  }
  .source {
    border: 1px dashed var(--line);
    border-radius: 31px;
    padding: 0 14px;
    background: var(--canvas);
    box-shadow: none;
  }
  .aside {
    opacity: 0.7;
  }
  .card:hover {
    opacity: 1;
    border-color: var(--text);
  }
  .open {
    outline: 2px solid var(--text);
    outline-offset: 2px;
  }
  .text {
    display: grid;
    flex: 1;
    min-width: 0;
    line-height: 1.25;
  }
  .text * {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  strong {
    font-size: 15px;
  }
  small {
    font-size: 12px;
  }
  .above {
    display: flex;
    flex-wrap: wrap; /* the chunk drops out of sight before the schema is cut */
    justify-content: space-between;
    gap: 0 6px;
    height: 1lh;
  }
  .trouble {
    color: var(--tone);
    font-weight: 600;
  }
  :global(.svelte-flow .svelte-flow__handle) {
    visibility: hidden;
  }
</style>
