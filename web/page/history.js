// The browser's history: each entry has a game's address, and beside it the whole game.

import { toAddress } from "./address.js";

/** @import { Session, Shown } from "./session.js" */

/** The shape of the game in an entry. One of another version is opened from its address. */
const VERSION = 1;
const RETRY_MS = 1000;

/** What the browser has not taken yet. @type {{shown: Shown, isNew: boolean}[]} */
let unwritten = [];
let timer = 0;

/** Browsers refuse or ignore a page that writes some hundred times in a few seconds. */
function flush() {
  clearTimeout(timer);
  for (; unwritten.length > 0; unwritten.shift()) {
    const [{ shown, isNew }] = unwritten;
    const state = { version: VERSION, game: shown.game, mark: Math.random() };
    try {
      history[isNew ? "pushState" : "replaceState"](state, "", toAddress(shown));
    } catch {
      // The mark shows it.
    }
    if (history.state?.mark !== state.mark) return void (timer = setTimeout(flush, RETRY_MS));
  }
}

export const entries = {
  /** @param {Shown} shown */
  push(shown) {
    unwritten.push({ shown, isNew: true });
    flush();
  },
  /** @param {Shown} shown */
  replace(shown) {
    unwritten.push({ shown, isNew: unwritten.pop()?.isNew ?? false });
    flush();
  },
};

/** Opens the present entry, and each that the browser comes to. @param {Session} session */
export function followHistory(session) {
  const visit = () => {
    unwritten = [];
    return session.visit(location.hash, history.state?.version === VERSION ? history.state.game : null);
  };
  addEventListener("popstate", visit);
  return visit();
}
