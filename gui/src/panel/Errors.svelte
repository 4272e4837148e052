<script lang="ts">
  import type { RecordedError } from "../api";
  import { ago, instant, span } from "../words";

  const { errors }: { errors: RecordedError[] } = $props();
</script>

<h3>Latest errors</h3>
{#each errors as error (error.id)}
  <details>
    <summary>
      <strong>{error.error_type}</strong>
      {error.message}
      <small>{[error.since && span(error), ago(error.created_at)].filter(Boolean).join(" · ")}</small>
    </summary>
    <pre>{error.traceback || error.message}</pre>
    <small>Run {error.run_id}, {instant(error.created_at)} UTC</small>
  </details>
{/each}

<style>
  strong {
    color: var(--error);
  }
  summary {
    max-height: 7lh;
    overflow: hidden;
  }
  small {
    display: block;
  }
  pre {
    display: flex;
    flex-direction: column-reverse; /* starts scrolled to the end, where the cause is */
    max-height: 360px;
    margin: 6px 0;
    padding: 10px;
    overflow: auto;
    border-radius: 8px;
    background: var(--sunken);
    font-size: 11px;
  }
</style>
