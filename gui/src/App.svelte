<script lang="ts">
  import Graph from "./graph/Graph.svelte";
  import Header from "./Header.svelte";
  import { library } from "./library.svelte";
  import ModelList from "./ModelList.svelte";
  import Notice from "./Notice.svelte";
  import Panel from "./panel/Panel.svelte";
  import { theme } from "./theme.svelte";
  import { openModel, view } from "./view.svelte";

  library.follow();
  $effect.pre(() => {
    document.documentElement.dataset.theme = theme.name;
    document.title = view.model ? `${view.model} · bollhav` : "bollhav";
  });
</script>

<svelte:window onkeydown={({ key }) => key === "Escape" && view.model && openModel("")} />

<div class="page">
  <Header />
  {#if library.nodes.size}
    {#if library.problem}
      <p class="banner" role="alert">
        <strong>Not live: this is the last state that was read.</strong>
        {library.problem.message}
      </p>
    {/if}
    <main>
      <div class="canvas"><Graph /></div>
      <aside>
        {#if view.model}
          {#key view.model}<Panel />{/key}
        {:else}
          <ModelList />
        {/if}
      </aside>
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
  .banner {
    padding: 8px 16px;
    background: color-mix(in srgb, var(--error) 14%, var(--surface));
  }
  main {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr) 410px;
    min-height: 0;
  }
  aside {
    overflow: hidden auto;
    border-left: 1px solid var(--border);
    background: var(--surface);
    overflow-wrap: anywhere;
  }
  @media (max-width: 820px) {
    main {
      grid-template: minmax(0, 2fr) minmax(0, 3fr) / minmax(0, 1fr);
    }
    aside {
      border-top: 1px solid var(--border);
    }
  }
</style>
