/** Where nodes and arrows go, from left to right. */

import { graphlib, layout as dagre } from "@dagrejs/dagre";
import type { Edge } from "../api";
import { Links } from "./links";

export type Point = { x: number; y: number };
export type Size = { width: number; height: number; label: number; gap: number; bend: number };
type Level = Point & { width: number; labelled?: boolean }; // a stretch where an arrow runs straight
export type Route = { edge: Edge; path: string; label: Point | null };
export type Layout = { centres: Map<string, Point>; routes: Route[] };

const STOCKHOLM: Size = { width: 178, height: 62, label: 84, gap: 32, bend: 30 };
const TIGHT: Size = { width: 150, height: 62, label: 0, gap: 20, bend: 19 };
const LAPPLAND: Size = { width: 190, height: 34, label: 0, gap: 14, bend: 36 };

// Beyond this many nodes and edges dagre takes seconds, and its careful routing is lost in the crowd anyway.
const MOST_FOR_DAGRE = 350;

/** Returns the sizes to try, the roomiest first. */
export function sizesFor(names: Set<string>, bare: boolean): Size[] {
  return (bare ? [LAPPLAND] : [STOCKHOLM, TIGHT]).map((size) => holding(names, size));
}

/** Boxes grow, up to a point, to hold the longest name. */
function holding(names: Set<string>, size: Size): Size {
  const letters = Math.max(...[...names].map((name) => name.length - name.lastIndexOf(".") - 1));
  return { ...size, width: Math.max(size.width, 58 + 8 * Math.min(letters, 32)) };
}

export function layout(names: string[], edges: Edge[], size: Size): Layout {
  const between = edges.filter((edge) => edge.upstream !== edge.downstream);
  const { centres, routes } = (names.length + edges.length > MOST_FOR_DAGRE ? quickly : carefully)(
    names,
    between,
    size,
  );
  const loops = edges.filter((edge) => edge.upstream === edge.downstream);
  return { centres, routes: [...routes, ...loops.map((edge) => loop(edge, centres.get(edge.upstream)!, size))] };
}

function carefully(names: string[], edges: Edge[], size: Size): Layout {
  // By number, since dagre keeps nodes in plain objects, where a name like "constructor" is taken.
  const ids = new Map(names.map((name, number) => [name, `n${number}`]));
  const graph = new graphlib.Graph().setGraph({
    rankdir: "LR",
    ranksep: 2 * size.bend,
    nodesep: size.gap,
    edgesep: 10,
  });
  for (const id of ids.values()) graph.setNode(id, { width: size.width, height: size.height });
  for (const edge of edges) {
    const labelled = edge.contract && size.label;
    const label = labelled ? { width: size.label, height: edge.fresh_within_seconds ? 32 : 18, labelpos: "c" } : {};
    graph.setEdge(ids.get(edge.upstream)!, ids.get(edge.downstream)!, label);
  }
  dagre(graph);
  const centres = new Map(names.map((name) => [name, graph.node(ids.get(name)!) as Point]));
  const routes = edges.map((edge) => {
    const { points, x: labelX } = graph.edge(ids.get(edge.upstream)!, ids.get(edge.downstream)!);
    // The points between the ends alternate between the gaps, of which one has the label, and the columns of nodes.
    const levels = (points as Point[]).slice(1, -1).flatMap((point, index) => {
      if (index % 2) return [{ ...point, width: size.width }];
      return point.x === labelX ? [{ ...point, width: size.label, labelled: true }] : [];
    });
    return route(edge, centres, levels, size);
  });
  return { centres, routes };
}

/** Columns by depth. Each node goes beside the upstreams that were placed for it, which keeps a pipeline together. */
function quickly(names: string[], edges: Edge[], size: Size): Layout {
  const links = new Links(edges);
  const cells = new Map<string, { column: number; row: number }>();
  const firstFreeRow: number[] = [];
  let top = 0;

  function place(name: string) {
    const cell = { column: 0, row: top };
    cells.set(name, cell); // before its upstreams, so that a cycle between pipelines ends
    const own = links.upstreams(name).flatMap((upstream) => (cells.has(upstream) ? [] : [place(upstream)]));
    cell.column = Math.max(0, ...links.upstreams(name).map((upstream) => cells.get(upstream)!.column + 1));
    const beside = own.length ? (own[0].row + own.at(-1)!.row) / 2 : top;
    cell.row = Math.max(beside, firstFreeRow[cell.column] ?? 0);
    firstFreeRow[cell.column] = cell.row + 1;
    top = Math.max(top, cell.row);
    return cell;
  }

  const ends = names.filter((name) => !links.downstreams(name).length);
  for (const name of [...ends, ...names]) if (!cells.has(name)) place(name);
  const step = { x: size.width + size.label + 4 * size.bend, y: size.height + size.gap };
  const centres = new Map([...cells].map(([name, { column, row }]) => [name, { x: column * step.x, y: row * step.y }]));
  const routes = edges.map((edge) => {
    const [from, to] = [centres.get(edge.upstream)!, centres.get(edge.downstream)!];
    const slot = links.upstreams(edge.downstream).indexOf(edge.upstream);
    const offset = (slot - (links.upstreams(edge.downstream).length - 1) / 2) * 24;
    const label = { x: to.x - size.width / 2 - size.bend - size.label / 2, y: to.y + offset };
    return route(
      edge,
      centres,
      edge.contract && size.label && from.x < to.x ? [{ ...label, width: size.label, labelled: true }] : [],
      size,
    );
  });
  return { centres, routes };
}

function route(edge: Edge, centres: Map<string, Point>, levels: Level[], size: Size): Route {
  const [from, to] = [centres.get(edge.upstream)!, centres.get(edge.downstream)!];
  let [x, y] = [from.x + size.width / 2, from.y];
  let path = `M${x},${y}`;
  for (const level of [...levels, { x: to.x - size.width / 2 - 5, y: to.y, width: 8 }]) {
    const [left, right] = [level.x - level.width / 2, level.x + level.width / 2];
    path += `C${(x + left) / 2},${y} ${(x + left) / 2},${level.y} ${left},${level.y}H${right}`;
    [x, y] = [right, level.y];
  }
  const halfway = { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 };
  return { edge, path, label: size.label ? (levels.find((level) => level.labelled) ?? halfway) : null };
}

function loop(edge: Edge, { x, y }: Point, size: Size): Route {
  const [top, rise] = [y - size.height / 2, size.gap / 2];
  const path = `M${x + 60},${top}v${-rise}H${x - 60}v${rise - 1}`;
  return { edge, path, label: size.label ? { x, y: top - rise } : null };
}
