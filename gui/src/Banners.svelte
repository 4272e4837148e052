<!-- What keeps the picture from being whole or current. -->
<script lang="ts">
  import { library } from "./library.svelte";
  import { NO_MODEL, show, view } from "./view.svelte";
  import { ago } from "./words";

  const { picture } = library;
</script>

{#if !picture.isLive}
  <p class="failing" role="alert">
    <strong>Not live.</strong>
    This is how things stood <span aria-live="off">{ago(picture.askedAt)}</span>.
    {picture.problem?.status === 401 ? "Your login has ended; log in again." : picture.problem?.message}
    The page keeps trying.
  </p>
{/if}
{#each picture.value?.unreachable ?? [] as why (why)}
  <p class="waiting" role="alert">
    <strong>A database is out of reach,</strong>
    so its models are judged by state alone, and those with no state are missing: {why}
  </p>
{/each}
{#if view.target}
  <p class="pending">
    This is what <strong>{view.target}</strong> holds by its ledgers, with no state.
    <button class="link" onclick={() => show({ target: "", ...NO_MODEL })}>Show everything</button>
  </p>
{/if}

<style>
  p {
    flex: none;
    max-height: 25dvh;
    padding: 8px 16px;
    overflow: auto;
    background: color-mix(in srgb, var(--tone) 16%, var(--surface));
    overflow-wrap: anywhere;
  }
</style>
