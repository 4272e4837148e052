<script lang="ts">
  import { Background, Controls, Position, SvelteFlow, type Viewport } from "@xyflow/svelte";
  import { untrack } from "svelte";
  import { library } from "../library.svelte";
  import { theme } from "../theme.svelte";
  import { openModel, view } from "../view.svelte";
  import Arrow from "./Arrow.svelte";
  import Card from "./Card.svelte";
  import { layout, sizeFor } from "./layout";
  import { edgeId } from "./links";

  const MARGIN = 36;
  const SMALLEST_READABLE_ZOOM = 0.45;

  let width = $state(0);
  let height = $state(0);
  let viewport = $state.raw<Viewport>({ x: 0, y: 0, zoom: 1 });

  const size = $derived(sizeFor(library.drawn, view.detail === "lappland"));
  const placed = $derived.by(() => {
    const { drawn, lineage } = library;
    const edges = (lineage.value?.edges ?? []).filter((edge) => drawn.has(edge.upstream) && drawn.has(edge.downstream));
    return layout([...drawn], edges, size);
  });

  // With their size and handles given, nodes need no measuring, and those out of sight are never rendered.
  const nodes = $derived(
    [...placed.centres].map(([id, { x, y }]) => ({
      id,
      type: "card",
      data: {},
      position: { x: x - size.width / 2, y: y - size.height / 2 },
      width: size.width,
      height: size.height,
      measured: { width: size.width, height: size.height },
      handles: [
        { type: "target" as const, position: Position.Left, x: 0, y: size.height / 2 },
        { type: "source" as const, position: Position.Right, x: size.width, y: size.height / 2 },
      ],
    })),
  );
  const edges = $derived(
    placed.routes.map((route) => ({
      id: edgeId(route.edge.upstream, route.edge.downstream),
      type: "arrow",
      source: route.edge.upstream,
      target: route.edge.downstream,
      data: route,
    })),
  );

  const whole = $derived.by(() => {
    const [xs, ys] = (["x", "y"] as const).map((axis) => [...placed.centres.values()].map((point) => point[axis]));
    const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    const zoom = Math.min(
      1.15,
      (width - 2 * MARGIN) / (right - left + size.width),
      (height - 2 * MARGIN) / (bottom - top + size.height),
    );
    return { x: (left + right) / 2, y: (top + bottom) / 2, left, top, zoom };
  });

  function centre({ x, y }: { x: number; y: number }, zoom: number) {
    viewport = { x: width / 2 - x * zoom, y: height / 2 - y * zoom, zoom };
  }

  // A new drawing is shown whole where it would be readable, and else from its top left corner.
  $effect.pre(() => {
    if (!width || !placed.centres.size) return;
    const zoom = 0.65;
    if (whole.zoom >= SMALLEST_READABLE_ZOOM) centre(whole, whole.zoom);
    else
      viewport = {
        x: MARGIN + (size.width / 2 - whole.left) * zoom,
        y: MARGIN + (size.height - whole.top) * zoom,
        zoom,
      };
  });

  // The open model is brought into sight.
  $effect.pre(() => {
    const point = placed.centres.get(library.opened);
    if (!point || !width) return;
    untrack(() => {
      const [x, y] = [viewport.x + point.x * viewport.zoom, viewport.y + point.y * viewport.zoom];
      if (x < MARGIN || x > width - MARGIN || y < MARGIN || y > height - MARGIN) centre(point, viewport.zoom);
    });
  });
</script>

<div class="graph" bind:clientWidth={width} bind:clientHeight={height}>
  {#if width}
    <SvelteFlow
      {nodes}
      {edges}
      bind:viewport
      nodeTypes={{ card: Card }}
      edgeTypes={{ arrow: Arrow }}
      forceColorMode={theme.name}
      minZoom={0.15}
      onlyRenderVisibleElements
      nodesDraggable={false}
      nodesConnectable={false}
      nodesFocusable={false}
      edgesFocusable={false}
      elementsSelectable={false}
      deleteKey={null}
      onpaneclick={() => view.model && !view.focus && openModel("")}
    >
      <Background gap={22} bgColor="var(--canvas)" patternColor="var(--dots)" />
      <Controls showLock={false} />
      <svg width="0" height="0">
        <marker
          id="arrowhead"
          viewBox="0 0 8 8"
          refX="7"
          refY="4"
          markerWidth="8"
          markerHeight="8"
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M0,0.5 8,4 0,7.5z" fill="context-stroke" />
        </marker>
      </svg>
    </SvelteFlow>
  {/if}
</div>

<style>
  .graph {
    height: 100%;
    --xy-attribution-background-color: transparent;
  }
  .graph :global(.svelte-flow__controls) {
    border-radius: 6px;
    background: var(--surface);
  }
</style>
