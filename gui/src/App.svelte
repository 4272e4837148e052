<script lang="ts">
  import Banners from "./Banners.svelte";
  import Graph from "./graph/Graph.svelte";
  import Header from "./Header.svelte";
  import { library } from "./library.svelte";
  import ModelList from "./ModelList.svelte";
  import Notice from "./Notice.svelte";
  import Panel from "./panel/Panel.svelte";
  import { theme } from "./theme.svelte";
  import { openModel, view } from "./view.svelte";

  let showsGraph = $state(false); // a narrow screen has room for only one of the list and the graph
  let lastOpened = $state("");

  library.follow();
  $effect.pre(() => {
    document.documentElement.dataset.theme = theme.name;
    document.title = view.model ? `${view.model} · bollhav` : "bollhav";
    if (view.model) lastOpened = library.opened;
  });
</script>

<svelte:window onkeydown={({ key }) => key === "Escape" && view.model && openModel("")} />

<div class={["page", { old: !library.picture.isLive }]}>
  <Header bind:showsGraph />
  {#if library.nodes.size}
    <Banners />
    <main class={{ graph: showsGraph && !view.model }}>
      <!-- It comes before the graph, so that the keyboard reaches it first. -->
      <aside>
        {#if view.model}
          {#key view.model}<Panel />{/key}
        {:else}
          <ModelList cameFrom={lastOpened} />
        {/if}
      </aside>
      <div class="canvas"><Graph /></div>
    </main>
  {:else}
    <Notice />
  {/if}
</div>

<style>
  .page {
    display: flex;
    flex-direction: column;
    height: 100dvh;
  }
  main {
    display: grid;
    flex: 1;
    grid-template: "canvas aside" minmax(0, 1fr) / minmax(0, 1fr) clamp(410px, 30vw, 560px);
    min-height: 0;
  }
  .canvas {
    grid-area: canvas;
  }
  aside {
    grid-area: aside;
    overflow: hidden auto;
    border-left: 1px solid var(--border);
    background: var(--surface);
    overflow-wrap: anywhere;
  }
  @media (max-width: 820px) {
    main {
      display: block;
    }
    aside,
    .canvas {
      height: 100%;
      border: 0;
    }
    .graph aside,
    main:not(.graph) .canvas {
      display: none;
    }
  }
</style>
