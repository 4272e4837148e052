<!-- The newest windows, each with the rows and the duration of its last load. -->
<script lang="ts">
  import type { Details } from "../api";
  import Icon from "../Icon.svelte";
  import { lookOfWindow } from "../looks";
  import { openModel } from "../view.svelte";
  import { load, withoutZone } from "../words";

  const LISTED = 7;

  const { details }: { details: Details } = $props();
  const { windows, zone, status } = $derived(details);
  let all = $state(false);
</script>

<h3>Newest windows <span class="zone">({zone})</span></h3>
<ul class="rows">
  {#each windows.slice(0, all ? undefined : LISTED) as window (window.since)}
    <li>
      <button class="row" onclick={() => openModel(status.name, window)}>
        <Icon name={lookOfWindow(window.status)} />{withoutZone(window, zone)}
        <small>{(window.status === "applied" && load(window)) || window.status}</small>
      </button>
    </li>
  {/each}
</ul>
{#if !all && windows.length > LISTED}
  <button class="link" onclick={() => (all = true)}>Show {windows.length - LISTED} more</button>
{/if}
