// Messages. Each goes under the part of the page that it is about, and covers nothing.

import { byId, setText } from "./dom.js";
import { capitalised } from "./words.js";

/** @import { Session } from "./session.js" */

/** @type {unknown} */
let drawn = null;

/** @param {Session} session */
export function connectNotice(session) {
  byId("dismiss").addEventListener("click", () => session.say(""));
}

/** @param {Session} session */
export function drawNotice({ notice, outage }) {
  const [element, message] = [byId("notice"), outage || notice];
  if (message === drawn) return;
  drawn = message;
  element.hidden = !message;
  byId("dismiss").hidden = Boolean(outage);
  if (!message) return setText("notice-text", "");
  const place = outage ? "board" : notice?.place;
  byId(place === "board" ? "stage" : (place ?? "stage")).append(element);
  setText("notice-text", capitalised(outage || (notice?.text ?? "")));
  element.scrollIntoView({ block: "nearest" });
}

/** Brings the board and its buttons into view, once a change made elsewhere has happened. @param {Promise<boolean>} change */
export async function reveal(change) {
  if (await change) requestAnimationFrame(() => byId("stage").scrollIntoView({ block: "nearest" }));
}
