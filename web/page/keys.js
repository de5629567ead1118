// The keys that work anywhere on the page. The board has its own.

import { byId, find } from "./dom.js";
import { ACTIONS } from "./panels.js";

/**
 * @import { Board } from "./board.js"
 * @import { Session } from "./session.js"
 */

/**
 * @param {Session} session
 * @param {Board} board
 */
export function connectKeys(session, board) {
  const help = find("#keys", HTMLDialogElement);
  byId("show-keys").addEventListener("click", () => help.showModal());

  /** @type {Record<string, (session: Session) => void>} */
  const keys = {
    arrowleft: ACTIONS.back,
    arrowright: ACTIONS.forward,
    ",": ACTIONS.back,
    ".": ACTIONS.forward,
    home: ACTIONS.start,
    end: ACTIONS.end,
    p: ACTIONS.best,
    h: ACTIONS.hint,
    u: ACTIONS.undo,
    v: ({ step }) => {
      const siblings = step.parent?.children ?? [];
      session.go(siblings[(siblings.indexOf(step) + 1) % siblings.length]);
    },
    b: () => board.focus(),
    "?": () => help.showModal(),
  };
  document.addEventListener("keydown", (event) => {
    const key = event.key?.toLowerCase() ?? "";
    const target = event.target instanceof Element ? event.target : document.body;
    const isFieldsOwn = target.matches("[type=radio], [type=checkbox]")
      ? key.startsWith("arrow")
      : target.matches("input, select, textarea");
    const isModified = event.altKey || event.ctrlKey || event.metaKey;
    if (event.defaultPrevented || isModified || isFieldsOwn || help.open) return;
    if (session.draft && key !== "b") return;
    if (Object.hasOwn(keys, key)) keys[key](session);
    else if (/^[1-9]$/.test(key) && session.view?.game.gravity) session.play(key);
    else return;
    event.preventDefault();
  });
}
