<script lang="ts">
  import Icon from "./Icon.svelte";
  import { library } from "./library.svelte";
  import { lookOf, LOOKS } from "./looks";
  import { theme } from "./theme.svelte";
  import { NO_MODEL, openModel, show, view } from "./view.svelte";
  import { ago } from "./words";

  let { showsGraph = $bindable() }: { showsGraph: boolean } = $props();
  let search: HTMLInputElement;
  const suffixes = $derived(new Set(["", ...(library.sandboxes.value ?? []), view.env]));
  const looks = $derived([...library.statuses.values()].map(lookOf));

  function onSlash(event: KeyboardEvent) {
    if (event.key !== "/" || event.target === search) return;
    event.preventDefault();
    search.focus();
  }
</script>

<svelte:window onkeydown={onSlash} />

<header class={{ brief: view.model }}>
  <h1><img src="icon.svg" alt="" width="22" height="22" />bollhav</h1>
  <select
    class="control"
    aria-label="Environment"
    value={view.env}
    onchange={(event) => show({ env: event.currentTarget.value })}
  >
    {#each suffixes as suffix (suffix)}
      <option value={suffix}>{suffix ? `sandbox ${suffix}` : "production"}</option>
    {/each}
  </select>
  {#if library.picture.value}
    <small class="age" role="timer">read {ago(library.picture.askedAt)}</small>
  {/if}
  <label class="control search">
    <Icon name="search" />
    <input
      bind:this={search}
      type="search"
      aria-label="Search"
      placeholder="A name, or tags: [mart & not:test]"
      spellcheck="false"
      value={view.q}
      oninput={(event) => show({ q: event.currentTarget.value, ...NO_MODEL }, "replaceState")}
      onkeydown={({ key }) => key === "Enter" && library.matches.size === 1 && openModel([...library.matches][0])}
    />
  </label>
  <nav aria-label="Filter by health">
    {#each Object.entries(LOOKS) as [look, meaning] (look)}
      {const models = $derived(looks.filter((it) => it === look).length)}
      {#if models || view.status === look}
        <button
          class={["control", look]}
          title={meaning}
          aria-pressed={view.status === look}
          onclick={() => show({ status: view.status === look ? "" : look, ...NO_MODEL })}
        >
          <Icon name={look} /><strong>{models}</strong>
          {look}
        </button>
      {/if}
    {/each}
  </nav>
  <button class="control graph" aria-pressed={showsGraph} onclick={() => (showsGraph = !showsGraph)}>Graph</button>
  <button class="control theme" aria-label="Light or dark" title="Light or dark" onclick={() => theme.toggle()}>
    <Icon name="theme" />
  </button>
</header>

<style>
  header,
  nav,
  h1 {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 8px;
  }
  header {
    padding: 10px 16px;
    border-bottom: 1px solid var(--border);
    background: var(--surface);
  }
  h1 {
    margin-right: 8px;
    font-size: 17px;
    letter-spacing: -0.02em;
  }
  select {
    max-width: 220px;
  }
  .search {
    flex: 1 1 150px;
    max-width: 380px;
    background: var(--canvas);
  }
  .search:focus-within {
    border-color: var(--running);
  }
  input {
    width: 100%;
    outline: none;
  }
  nav {
    gap: 2px;
    margin-left: auto;
  }
  nav button {
    gap: 5px;
    padding: 0 8px;
    border-color: transparent;
  }
  .age {
    min-width: 88px;
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }
  .graph {
    display: none;
  }
  @media (max-width: 820px) {
    header {
      padding: 8px 12px;
    }
    select {
      max-width: 150px;
    }
    .age {
      flex: 1 0 calc(100% - 270px);
      text-align: right;
    }
    nav {
      order: 1;
      width: 100%;
    }
    .graph {
      display: inline-flex;
    }
    .brief :is(.search, nav, .graph, .theme) {
      display: none;
    }
  }
</style>
