import { untrack } from "svelte";
import { ask, type Problem } from "./api";

const SHORTEST_PAUSE_MS = 4000;
const PAUSE_PER_MS_OF_WORK = 10; // an open tab takes at most a tenth of one database session

/** The answer at a URL, kept fresh while the tab is visible. After a problem the last good answer stays. */
export class Live<T> {
  value = $state.raw<T>();
  problem = $state.raw<Problem>();
  #text = "";

  /** Call it from an effect, and return what it returns. `keep` shows the old answer until the new one is in. */
  follow(url: string | null, keep = false): () => void {
    const stop = new AbortController();
    if (!keep || !url) [this.value, this.#text] = [undefined, ""];
    this.problem = undefined;
    if (url) untrack(() => this.#poll(url, stop.signal));
    return () => stop.abort();
  }

  async #poll(url: string, signal: AbortSignal) {
    while (!signal.aborted) {
      const started = performance.now();
      const answer = await ask(url, signal);
      if (signal.aborted) return;
      this.problem = "problem" in answer ? answer.problem : undefined;
      if ("text" in answer && answer.text !== this.#text) {
        this.#text = answer.text;
        this.value = JSON.parse(answer.text);
      }
      const work = "text" in answer ? performance.now() - started : 0;
      await new Promise((wake) => setTimeout(wake, Math.max(SHORTEST_PAUSE_MS, work * PAUSE_PER_MS_OF_WORK)));
      await new Promise(requestAnimationFrame); // which a hidden tab does not get
    }
  }
}
