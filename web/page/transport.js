// Asks `inarow serve`. The page with no server has web/site/transport.js in place of this file.

import { Outage, Refusal } from "./api.js";

/** @import { Ask } from "./api.js" */

/** A search may be silent for long, so after this time the server is asked whether it is still there. */
const SILENCE_MS = 1500;
const PATIENCE_MS = 2000;
const DOWN = "the server does not answer. Is inarow serve still running? Nothing is lost, and the page goes on when it is back";

/** @type {Ask} */
export async function* ask(route, question, signal) {
  const hang = new AbortController();
  const check = () => fetch("api/status", { signal: AbortSignal.timeout(PATIENCE_MS) }).then((status) => status.text()).catch(() => hang.abort());
  const watch = setInterval(check, SILENCE_MS);
  const down = () => Promise.reject(new Outage(DOWN));
  try {
    const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(question) };
    const response = await fetch(`api/${route}`, { ...request, signal: AbortSignal.any([signal, hang.signal]) }).catch(down);
    if (!response.ok) {
      // What is not JSON comes from a proxy whose server has gone.
      const { error } = await response.json().catch(down);
      throw response.status === 429 ? new Outage(error) : response.status === 422 ? new Refusal(error) : new Error(error);
    }
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    let [rest, isWhole] = ["", false];
    for (let isLast = false; !isLast; ) {
      const chunk = await reader?.read().catch(down);
      isLast = chunk?.done ?? true;
      const lines = (rest + (chunk?.value ?? "\n")).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines.filter(Boolean)) {
        const answer = await Promise.resolve(line).then(JSON.parse).catch(down);
        if (answer.error) throw new Error(answer.error);
        isWhole = answer.done ?? true;
        yield answer;
      }
    }
    if (!isWhole) await down();
  } finally {
    clearInterval(watch);
  }
}

/** Called once the first move can be played. A server needs nothing more. */
export function prepare() {}
