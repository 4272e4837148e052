import { untrack } from "svelte";
import { ask, type Problem } from "./api";

const SHORTEST_PAUSE_MS = 4000;
const LONGEST_PAUSE_MS = 15_000;
const PAUSE_PER_MS_OF_WORK = 5; // so that an open tab takes only a part of one database session
const FIRST_PATIENCE_MS = 20_000; // nothing tells yet how long an answer takes
const LEAST_PATIENCE_MS = 6000;
const MOST_PATIENCE_MS = 60_000;
const OLDEST_LIVE_MS = 30_000;

/** The time by the visitor's clock, which moves each second. */
export const clock = $state({ now: Date.now() });
setInterval(() => (clock.now = Date.now()), 1000);

/** The answer at a URL, kept fresh while the tab is visible. After a problem the last good answer stays. */
export class Live<T> {
  value = $state.raw<T>();
  problem = $state.raw<Problem>();
  /** When the value was asked for. */
  askedAt = $state(0);
  isLive = $derived(!this.problem && clock.now - this.askedAt < OLDEST_LIVE_MS);
  #text = "";
  #shortestPause: number;

  constructor(shortestPause = SHORTEST_PAUSE_MS) {
    this.#shortestPause = shortestPause;
  }

  /** Call it from an effect, and return what it returns. `keep` shows the old answer until the new one is in. */
  follow(url: string | null, keep = false): () => void {
    const stop = new AbortController();
    if (!keep || !url) [this.value, this.#text] = [undefined, ""];
    this.problem = undefined;
    if (url) untrack(() => this.#poll(url, stop.signal));
    return () => stop.abort();
  }

  async #poll(url: string, stopped: AbortSignal) {
    let patience = FIRST_PATIENCE_MS;
    while (!stopped.aborted) {
      const [askedAt, timeout] = [Date.now(), new AbortController()];
      const timer = setTimeout(() => timeout.abort(), patience);
      const answer = await ask(url, AbortSignal.any([stopped, timeout.signal]));
      clearTimeout(timer);
      if (stopped.aborted) return;
      const work = Date.now() - askedAt;
      let pause = SHORTEST_PAUSE_MS;
      if ("text" in answer) {
        this.#take(answer.text, askedAt);
        patience = Math.max(LEAST_PATIENCE_MS, 2 * work);
        pause = Math.max(this.#shortestPause, Math.min(work * PAUSE_PER_MS_OF_WORK, LONGEST_PAUSE_MS));
      } else if (timeout.signal.aborted) {
        // One answer may hang, so it asks again at once. All may be slow, so it then waits for longer.
        this.problem = { status: 0, message: `No answer came in ${Math.round(patience / 1000)} s.` };
        [patience, pause] = [Math.min(2 * patience, MOST_PATIENCE_MS), 0];
      } else {
        this.problem = answer.problem;
      }
      await new Promise((wake) => setTimeout(wake, pause));
      await new Promise(requestAnimationFrame); // which a hidden tab does not get
    }
  }

  #take(text: string, askedAt: number) {
    [this.problem, this.askedAt] = [undefined, askedAt];
    if (text !== this.#text) [this.#text, this.value] = [text, JSON.parse(text)];
  }
}
