<script lang="ts">
  import { EdgeLabel, type EdgeProps } from "@xyflow/svelte";
  import { library } from "../library.svelte";
  import { duration } from "../words";
  import type { Route } from "./layout";

  const { id, data, source, target }: EdgeProps = $props();
  const { edge, path, label } = $derived(data as Route);
  const aside = $derived(!!library.related && !(library.related.has(source) && library.related.has(target)));
  const shut = $derived(library.shut.has(id));
  const bound = $derived(edge.fresh_within_seconds && duration(edge.fresh_within_seconds));
</script>

<path d={path} class={{ aside, shut, ungated: !edge.contract }} marker-end="url(#arrowhead)" />
{#if edge.contract && label}
  <EdgeLabel x={label.x} y={label.y} transparent>
    <div class={["contract", { aside, shut }]}>
      {edge.contract}
      {#if bound}
        <div class="fresh" title="{edge.freshness_scope} applied within {bound}">❄&#xfe0e; {bound}</div>
      {/if}
    </div>
  </EdgeLabel>
{/if}

<style>
  path {
    fill: none;
    stroke: var(--arrow);
    stroke-width: 1.4;
  }
  .ungated {
    stroke-dasharray: 4 4;
  }
  path.aside {
    stroke: var(--line);
  }
  path.shut {
    stroke: var(--waiting);
    stroke-width: 2.6;
  }
  .contract {
    padding: 1px 6px;
    border: 1px solid var(--line);
    border-radius: 9px;
    background: var(--surface);
    color: var(--muted);
    font-size: 12px;
    line-height: 14px;
    text-align: center;
    white-space: nowrap;
  }
  .contract.aside {
    border-color: var(--border);
    background: var(--canvas);
    color: var(--arrow);
  }
  .contract.shut {
    border-color: var(--waiting);
    color: var(--waiting);
    font-weight: 600;
  }
  .fresh {
    color: var(--stale);
    font-weight: 600;
  }
</style>
