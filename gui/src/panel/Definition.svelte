<script lang="ts">
  import type { Details } from "../api";
  import { contacts } from "../words";

  const { details }: { details: Details } = $props();
  const { metadata, zone, begins, ends } = $derived(details);
  const facts = $derived({
    chunk: metadata.batching?.chunk,
    refresh: metadata.refresh,
    zone,
    begins,
    lasts: ends,
    database: metadata.database,
    "write mode": metadata.write_mode,
    ...Object.fromEntries(
      Object.entries(metadata.people ?? {}).map(([role, people]) => [role, contacts(people ?? [])]),
    ),
    tags: metadata.tags?.join(", "),
  });
</script>

<h3>Definition</h3>
<dl>
  {#each Object.entries(facts).filter(([, value]) => value) as [name, value] (name)}
    <dt>{name}</dt>
    <dd>{value}</dd>
  {/each}
  {#if metadata.columns?.length}
    <dt>columns</dt>
    <dd>
      {#each metadata.columns as { name, type, primary_key, unique }}
        <p><code>{name}</code> <small>{type}{primary_key || unique ? " · key" : ""}</small></p>
      {/each}
    </dd>
  {/if}
</dl>
