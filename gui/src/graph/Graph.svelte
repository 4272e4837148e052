<script lang="ts">
  import { Background, Controls, Position, SvelteFlow, type Viewport } from "@xyflow/svelte";
  import { untrack } from "svelte";
  import { library } from "../library.svelte";
  import { theme } from "../theme.svelte";
  import { openModel, show, view } from "../view.svelte";
  import Arrow from "./Arrow.svelte";
  import Card from "./Card.svelte";
  import { layout, sizesFor, type Point } from "./layout";
  import { edgeId } from "./links";

  const MARGIN = 20;
  const SMALLEST_READABLE_ZOOM = 0.85;
  const LARGEST_ZOOM = 1.15;

  let width = $state(0);
  let height = $state(0);
  let viewport = $state.raw<Viewport>({ x: 0, y: 0, zoom: 1 });

  const isBare = $derived(view.detail === "lappland");
  const drawings = $derived.by(() => {
    const { drawn, lineage } = library;
    const edges = lineage.edges.filter((edge) => drawn.has(edge.upstream) && drawn.has(edge.downstream));
    return sizesFor(drawn, isBare).map((size) => {
      const placed = layout([...drawn], edges, size);
      const [xs, ys] = (["x", "y"] as const).map((axis) => [...placed.centres.values()].map((point) => point[axis]));
      const [left, top] = [Math.min(...xs) - size.width / 2, Math.min(...ys) - size.height / 2];
      const box = {
        left,
        top,
        width: Math.max(...xs) + size.width / 2 - left,
        height: Math.max(...ys) + size.height / 2 - top,
      };
      return { size, placed, box };
    });
  });

  // The contracts' labels give way before the text gets too small to read.
  const { size, placed, box } = $derived(
    drawings.find((it) => it.box.width * SMALLEST_READABLE_ZOOM <= width - 2 * MARGIN) ?? drawings.at(-1)!,
  );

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

  /** Returns the offset along one axis that centres a drawing which fits, and else comes closest to centring `at`. */
  function offset(room: number, start: number, length: number, at: number): number {
    if (length <= room - 2 * MARGIN + 1) return (room - length) / 2 - start;
    return Math.min(MARGIN - start, Math.max(room - MARGIN - start - length, room / 2 - at));
  }

  function lookAt({ x, y }: Point, zoom: number) {
    viewport = {
      x: offset(width, box.left * zoom, box.width * zoom, x * zoom),
      y: offset(height, box.top * zoom, box.height * zoom, y * zoom),
      zoom,
    };
  }

  // A new drawing is shown whole where it would be readable, and else around its most urgent model.
  $effect.pre(() => {
    if (!width || !placed.centres.size) return;
    const fitting = Math.min(LARGEST_ZOOM, (width - 2 * MARGIN) / box.width, (height - 2 * MARGIN) / box.height);
    const urgent = untrack(() => [library.opened, ...library.ranked].find((name) => placed.centres.has(name)));
    lookAt(placed.centres.get(urgent ?? "") ?? { x: 0, y: 0 }, Math.max(fitting, SMALLEST_READABLE_ZOOM));
  });

  // The open model is brought into sight.
  $effect.pre(() => {
    const point = placed.centres.get(library.opened);
    if (!point || !width) return;
    untrack(() => {
      const [x, y] = [viewport.x + point.x * viewport.zoom, viewport.y + point.y * viewport.zoom];
      const half = (size.width / 2) * viewport.zoom;
      if (x < half || x > width - half || y < MARGIN || y > height - MARGIN) lookAt(point, viewport.zoom);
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
      <Controls showLock={false} orientation="horizontal" />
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
  <button
    class="control detail"
    title="lappland is bare, stockholm has every detail"
    onclick={() => show({ detail: isBare ? "" : "lappland" })}
  >
    {isBare ? "lappland" : "stockholm"}
  </button>
</div>

<style>
  .graph {
    position: relative;
    height: 100%;
    --xy-attribution-background-color: transparent;
  }
  .graph :global(.svelte-flow__controls) {
    border-radius: 6px;
    background: var(--surface);
  }
  .detail {
    position: absolute;
    bottom: 13px;
    left: 104px;
  }
</style>
