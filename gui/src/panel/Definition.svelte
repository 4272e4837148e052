<script lang="ts">
  import type { Metadata } from "../api";
  import { instant } from "../words";

  const { metadata }: { metadata: Metadata } = $props();
  const { batching, contract, people } = $derived(metadata);
  const facts = $derived({
    chunk: [batching?.chunk, batching?.tz].filter(Boolean).join(" in "),
    begins: contract?.begin && instant(contract.begin),
    ends: contract?.end && instant(contract.end),
    database: metadata.database,
    "write mode": metadata.write_mode,
    ...Object.fromEntries(
      Object.entries(people ?? {}).map(([role, contacts]) => [
        role,
        contacts?.map(({ name, email }) => [name, email].filter(Boolean).join(" ")).join(", "),
      ]),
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

<style>
  dl {
    display: grid;
    grid-template-columns: max-content 1fr;
    gap: 4px 16px;
  }
  dt {
    color: var(--muted);
  }
</style>
