<!-- The chosen windows as the command line takes them. -->
<script lang="ts">
  const { command }: { command: string } = $props();
  let text: HTMLElement;
  let copied = $state("");

  async function copy() {
    getSelection()?.selectAllChildren(text);
    // The clipboard's own API is missing on plain HTTP.
    if (navigator.clipboard) await navigator.clipboard.writeText(command);
    else if (!document.execCommand("copy")) return;
    copied = command;
  }
</script>

<h3>{command.startsWith("--") ? "The bounds for a run" : "To load it again"}</h3>
<div>
  <code bind:this={text}>
    {#each command.split(/(?= --)/) as flag}<span>{flag}</span>{/each}
  </code>
  <button class="control" onclick={copy}>{copied === command ? "Copied" : "Copy"}</button>
</div>

<style>
  div {
    display: flex;
    align-items: start;
    gap: 8px;
  }
  code {
    flex: 1;
    padding: 6px 10px;
    border-radius: 8px;
    background: var(--sunken);
    user-select: all;
  }
  span {
    display: inline-block; /* so that no line ends inside a date */
    white-space: pre-wrap;
  }
</style>
