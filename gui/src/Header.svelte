<script lang="ts">
  import { LIGHTS } from "./api";
  import Icon from "./Icon.svelte";
  import { library } from "./library.svelte";
  import { theme } from "./theme.svelte";
  import { NO_MODEL, openModel, show, view } from "./view.svelte";

  let search: HTMLInputElement;
  const bare = $derived(view.detail === "lappland");
  const suffixes = $derived(
    new Set(["", ...(library.environments.value ?? []).map((it) => it.suffix ?? ""), view.env]),
  );

  function onSlash(event: KeyboardEvent) {
    if (event.key !== "/" || event.target === search) return;
    event.preventDefault();
    search.focus();
  }
</script>

<svelte:window onkeydown={onSlash} />

<header>
  <h1><img src="icon.svg" alt="" width="22" height="22" />bollhav</h1>
  <select
    class="control"
    aria-label="Environment"
    value={view.env}
    onchange={(event) => show({ env: event.currentTarget.value })}
  >
    {#each suffixes as suffix (suffix)}
      <option value={suffix}>z_bollhav{suffix && `_${suffix}`}</option>
    {/each}
  </select>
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
  <nav aria-label="Filter by status">
    {#each LIGHTS as light (light)}
      {const models = $derived(library.overview.value?.filter((status) => status.light === light).length)}
      <button
        class={["control", light, { none: !models }]}
        aria-pressed={view.status === light}
        onclick={() => show({ status: view.status === light ? "" : light, ...NO_MODEL })}
      >
        <Icon name={light} /><strong>{models ?? "–"}</strong>
        {light}
      </button>
    {/each}
  </nav>
  <button
    class="control detail"
    title="lappland is bare, stockholm has every detail"
    onclick={() => show({ detail: bare ? "" : "lappland" })}
  >
    🎄 {bare ? "lappland" : "stockholm"}
  </button>
  <button class="control" aria-label="Light or dark" title="Light or dark" onclick={() => theme.toggle()}>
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
  .none {
    --tone: var(--line);
    color: var(--muted);
  }
  .none :global(svg) {
    --tone: var(--line);
    animation: none;
  }
  .detail {
    min-width: 108px;
    justify-content: center;
  }
</style>
