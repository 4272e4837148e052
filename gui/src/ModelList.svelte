<!-- The matches, with those in trouble first. -->
<script lang="ts">
  import { LIGHTS } from "./api";
  import { library } from "./library.svelte";
  import NodeRow from "./NodeRow.svelte";
  import { show, view } from "./view.svelte";

  const PAGE = 60;
  let limit = $state(PAGE);

  function place(name: string): number {
    const status = library.statuses.get(name);
    if (!status) return LIGHTS.length + Number(!library.nodes.get(name)?.managed);
    return LIGHTS.indexOf(status.light) - (status.overdue || status.outdated ? 0.5 : 0);
  }

  const names = $derived([...library.matches].sort((one, other) => place(one) - place(other)));
  const filtered = $derived(view.q || view.status);
</script>

<section aria-label="Models">
  <div class="row">
    <h3>{filtered ? `${names.length} of ${library.nodes.size} match` : "Models and sources"}</h3>
    <span>
      {#if filtered}<button class="link" onclick={() => show({ q: "", status: "" })}>Show all</button>{/if}
    </span>
  </div>
  {#if library.selection.problem}
    <p role="alert">{library.selection.problem.message}</p>
  {/if}
  <ul>
    {#each names.slice(0, limit) as name (name)}<NodeRow {name} />{/each}
  </ul>
  {#if names.length > limit}
    <button class="control" onclick={() => (limit += 5 * PAGE)}>Show more of the other {names.length - limit}</button>
  {/if}
</section>

<style>
  section {
    padding: 10px;
  }
  p {
    padding: 4px 8px;
    color: var(--error);
  }
  .control {
    margin: 8px;
  }
</style>
