<!-- The matches, with those in trouble first. -->
<script lang="ts">
  import { library } from "./library.svelte";
  import NodeRow from "./NodeRow.svelte";
  import { show, view } from "./view.svelte";

  const PAGE = 60;

  const { cameFrom }: { cameFrom: string } = $props();
  let limit = $state(PAGE);
  const names = $derived(library.ranked);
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
    {#each names.slice(0, limit) as name (name)}<NodeRow {name} withCause takesFocus={name === cameFrom} />{/each}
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
    color: var(--failing);
  }
  .control {
    margin: 8px;
  }
</style>
