<script lang="ts">
  import type { Details } from "../api";
  import { ago, count } from "../words";

  const { details }: { details: Details } = $props();

  /** Python's marks under a line of code point at nothing once that line is wrapped. */
  const withoutCarets = (traceback: string) => traceback.replace(/(\n {2,}[^\n]+)\n +[~^]+$/gm, "$1");
</script>

<h3>Errors</h3>
{#each details.errors as error, index (JSON.stringify([error.words, error.error_type, error.message, error.is_mended]))}
  <details class={{ mended: error.is_mended }} open={index === 0 && !error.is_mended}>
    <summary>
      {#if error.is_mended}<span class="tag">mended</span>{/if}
      <strong>{error.error_type}</strong>
      {error.message}
      <small>
        {error.since ? `${error.words} · ` : ""}raised {ago(error.created_at)}{error.repeats
          ? `, and ${count(error.repeats, "time")} before`
          : ""}
      </small>
    </summary>
    {#if error.users_frame}
      <small>In your code</small>
      <pre class="frame">{withoutCarets(error.users_frame)}</pre>
      <small>The whole traceback</small>
    {/if}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
    <pre class="traceback" tabindex="0">{withoutCarets(error.traceback) || error.message}</pre>
    {#if details.hides_tracebacks}<small>Tracebacks are only for those who may read task logs.</small>{/if}
    <small>Raised {error.raised}, in run {error.run_id}</small>
  </details>
{/each}

<style>
  strong {
    color: var(--failing);
  }
  .mended,
  .mended strong {
    color: var(--muted);
  }
  .tag {
    padding: 1px 7px;
    border: 1px solid;
    border-radius: 9px;
    font-size: 12px;
  }
  summary {
    max-height: 8lh;
    margin-bottom: 4px;
    overflow: hidden;
  }
  small {
    display: block;
  }
  pre {
    margin: 2px 0 8px;
    padding: 10px;
    border-radius: 8px;
    background: var(--sunken);
  }
  .frame {
    border-left: 3px solid var(--line);
  }
  .traceback {
    display: flex;
    flex-direction: column-reverse; /* starts scrolled to the end, where the cause is */
    max-height: 220px;
    overflow: auto;
  }
</style>
