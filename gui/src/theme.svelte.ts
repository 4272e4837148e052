/** Light or dark: the visitor's choice, else that of the page around this one (Airflow), else the system's. */

import { MediaQuery } from "svelte/reactivity";

const KEY = "bollhav-theme";
const system = new MediaQuery("prefers-color-scheme: dark");
const host = frameElement?.ownerDocument.documentElement;

let chosen = $state(localStorage.getItem(KEY));
let hostIsDark = $state(host?.classList.contains("dark"));

if (host) {
  new MutationObserver(() => (hostIsDark = host.classList.contains("dark"))).observe(host, { attributes: true });
}

export const theme = {
  get name(): "light" | "dark" {
    return (chosen ? chosen === "dark" : (hostIsDark ?? system.current)) ? "dark" : "light";
  },
  toggle() {
    chosen = this.name === "dark" ? "light" : "dark";
    localStorage.setItem(KEY, chosen);
  },
};
