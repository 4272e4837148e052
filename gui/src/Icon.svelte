<!-- Each status has a shape of its own, so that none is told by colour alone. -->
<script lang="ts" module>
  const DISC = "M10 1a9 9 0 1 0 0 18a9 9 0 0 0 0-18z";
  const RING = "M10 2a8 8 0 1 0 0 16a8 8 0 0 0 0-16z";
  const UNKNOWN = `${RING}M7.7 8c0-3 4.6-3 4.6 0 0 1.5-2.3 1.5-2.3 3M10 14v.1`;
  const GRID = "M3 4h14v12H3zM3 8.5h14M8 8.5V16";

  /** A mark on a filled shape, or a line drawing alone. */
  const ICONS: Record<string, { shape?: string; mark: string }> = {
    healthy: { shape: DISC, mark: "M6 10.3l2.8 2.8L14 7.4" },
    failing: { shape: "M8.3 2.2q1.7-2.4 3.4 0l7.7 13.6q1 2.7-1.7 2.7H2.3q-2.7 0-1.7-2.7z", mark: "M10 7v4.5M10 15v.1" },
    waiting: {
      shape: "M5 1.5h10q3.5 0 3.5 3.5v10q0 3.5-3.5 3.5H5q-3.5 0-3.5-3.5V5q0-3.5 3.5-3.5z",
      mark: "M7.7 6.5v7M12.3 6.5v7",
    },
    late: { shape: DISC, mark: "M10 5v5.3l3.2 2" },
    undecided: { shape: "M10 .5l9.5 9.5-9.5 9.5L.5 10z", mark: "M8 8.2c0-2.4 4-2.4 4 0 0 1.2-2 1.2-2 2.4M10 14v.1" },
    unknown: { mark: UNKNOWN },
    running: { mark: "M10 2a8 8 0 1 1-8 8" },
    pending: { mark: `${RING}M10 6v4l2.8 1.8` },
    stale: { mark: "M10 1.5v17M2.6 5.7l14.8 8.6M2.6 14.3l14.8-8.6M7.7 3l2.3 2 2.3-2M7.7 17l2.3-2 2.3 2" },
    outdated: { mark: "M3.2 7A7.5 7.5 0 1 1 3 12.5M2.5 2.5V7.2H7.2" },
    table: { mark: GRID },
    view: { mark: GRID },
    model: { mark: "M4 5c0-3.3 12-3.3 12 0s-12 3.3-12 0v10c0 3.3 12 3.3 12 0V5M4 10c0 3.3 12 3.3 12 0" },
    file: { mark: "M4.5 2.5h7l4 4v11h-11zM11 2.5V7h4.5" },
    api: { mark: `${RING}M2 10h16M10 2c-4.5 4-4.5 12 0 16c4.5-4 4.5-12 0-16` },
    hardcoded: { mark: "M7 5.5L2.5 10 7 14.5M13 5.5l4.5 4.5-4.5 4.5" },
    unregistered: { mark: UNKNOWN },
    search: { mark: "M9 3a6 6 0 1 0 0 12a6 6 0 0 0 0-12zM13.5 13.5l4 4" },
    close: { mark: "M5 5l10 10M15 5L5 15" },
    theme: { mark: `${RING}M10 2v16M10 6h6.5M10 10h8M10 14h6.5` },
  };
</script>

<script lang="ts">
  const { name, size = 16 }: { name: string; size?: number } = $props();
  const icon = $derived(ICONS[name] ?? ICONS.model);
</script>

<svg class={name} viewBox="0 0 20 20" width={size} height={size} aria-hidden="true">
  {#if icon.shape}<path d={icon.shape} fill="currentColor" />{/if}
  <path
    class="mark"
    d={icon.mark}
    stroke={icon.shape ? "var(--surface)" : "currentColor"}
    stroke-width={icon.shape || name === "running" ? 2.2 : 1.6}
  />
</svg>

<style>
  svg {
    flex: none;
    color: var(--tone, var(--muted));
  }
  .mark {
    fill: none;
    stroke-linecap: round;
    stroke-linejoin: round;
  }
  @media (prefers-reduced-motion: no-preference) {
    .running {
      animation: turn 1.2s linear infinite;
    }
  }
  @keyframes turn {
    to {
      rotate: 1turn;
    }
  }
</style>
