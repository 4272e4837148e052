<!-- What stands in the graph's place while there is none. -->
<script lang="ts">
  import { library } from "./library.svelte";
  import { show, view } from "./view.svelte";

  const { value, problem } = $derived(library.picture);
  const others = $derived(["", ...(library.sandboxes.value ?? [])].filter((suffix) => suffix !== view.env));
</script>

<div class="notice" role="status">
  {#if problem?.status === 401 || problem?.status === 403}
    <h2>You are not allowed to see this</h2>
    <p>Log in to Airflow as a user who may read assets.</p>
  {:else if problem}
    <h2>{problem.status === 404 ? "No such sandbox" : "The models cannot be read"}</h2>
    <pre>{problem.message}</pre>
    <p>This page keeps trying.</p>
  {:else if value}
    <h2>No models here yet</h2>
    <p>
      A model shows up after its first run. Start one with <code>bollhav run</code> or from a DAG, against a database that
      this page reads.
    </p>
    {#each value.unreachable as why (why)}<pre>{why}</pre>{/each}
  {:else}
    <p>Reading…</p>
  {/if}
  {#if value || problem?.status === 404}
    {#each others as suffix (suffix)}
      <button class="control" onclick={() => show({ env: suffix })}>Look in {suffix || "production"}</button>
    {/each}
  {/if}
</div>

<style>
  .notice {
    display: grid;
    justify-items: center;
    gap: 12px;
    max-width: 560px;
    margin: auto;
    padding: 24px;
    font-size: 14px;
    text-align: center;
  }
  p {
    color: var(--muted);
  }
  pre {
    padding: 12px 16px;
    border: 1px solid var(--border);
    border-radius: 8px;
    background: var(--surface);
    text-align: left;
  }
</style>
