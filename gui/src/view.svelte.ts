/** What is being looked at. All of it is in the URL. */

import { query, type Bounds } from "./api";

const NOTHING = { env: "", target: "", q: "", status: "", model: "", focus: "", since: "", until: "", detail: "" };
export type View = typeof NOTHING;

// Airflow 3.3 hands its frame none of a link's query, so it is taken from the window around.
const around = window.frameElement?.ownerDocument.location.search;
if (around && !location.search) history.replaceState(null, "", location.pathname + around);

function fromUrl(): View {
  const given = new URLSearchParams(location.search);
  return Object.fromEntries(Object.keys(NOTHING).map((key) => [key, given.get(key) ?? ""])) as View;
}

export const view = $state(fromUrl());

/** Airflow copies a plugin frame's URL to the address bar whenever the frame loads. */
const tellAirflow = () => frameElement?.dispatchEvent(new Event("load"));

addEventListener("popstate", () => {
  Object.assign(view, fromUrl());
  tellAirflow();
});

export function show(change: Partial<View>, how: "pushState" | "replaceState" = "pushState") {
  Object.assign(view, change);
  history[how](null, "", location.pathname + query(view));
  tellAirflow();
}

export const NO_MODEL = { model: "", focus: "", since: "", until: "" };

/** Opens a model's panel, at one of its windows if that is given. */
export function openModel(model: string, window?: Bounds | null) {
  show({ model, focus: model && view.focus, since: window?.since ?? "", until: window?.until ?? "" });
}
