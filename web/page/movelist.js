// The list of moves with its variations, and the list of mistakes.

import { byId, html, redraw } from "./dom.js";
import { Step, written } from "./tree.js";
import { FAULTS, moveWords } from "./words.js";

/**
 * @import { View } from "./api.js"
 * @import { Session } from "./session.js"
 */

/** @param {Session} session */
const stepsOf = ({ step }) => [...written(step.path[0])].filter((item) => item instanceof Step);

/** @param {Session} session */
export function connectLists(session) {
  const picked = (/** @type {Event} */ { target }) =>
    Number(target instanceof Element ? target.closest("button")?.dataset.step : NaN);
  byId("moves").addEventListener("click", (event) => session.go(stepsOf(session)[picked(event)]));
  // A mistake is studied in the position before it, where the better move shows.
  byId("mistakes").addEventListener("click", (event) => {
    const step = session.step.end.path[picked(event)];
    if (step) session.study(step.parent);
  });
}

/**
 * @param {Session} session
 * @param {View} view
 */
export function drawMoves(session, view) {
  const open = [html("div")];
  let index = 0;
  for (const item of written(session.step.path[0])) {
    const list = open[open.length - 1];
    if (item === "(") {
      open.push(list.appendChild(html("div", { class: "variation", role: "group", "aria-label": "Variation" })));
    } else if (item === ")") {
      open.pop();
    } else {
      list.append(moveButton(session, view, item, index++));
    }
  }
  const empty = html("p", {}, view.over ? "The game is over." : "Make a move on the board, or paste a game.");
  const list = byId("moves");
  if (!redraw(list, index > 0 ? [...open[0].children] : [empty])) return;
  const present = list.querySelector("[aria-current]");
  list.scrollTop = present instanceof HTMLElement ? present.offsetTop - list.clientHeight / 2 : 0;
}

/**
 * @param {Session} session
 * @param {View} view
 * @param {Step} step
 * @param {number} index
 */
function moveButton(session, view, step, index) {
  const player = session.moverOf(step);
  const fault = session.showsValues && step.mistake ? FAULTS[step.mistake.fault] : null;
  const isPresent = step === session.step;
  const attributes = {
    class: player,
    "data-step": index,
    // The list is one stop for the Tab key; the arrow keys go through it.
    tabindex: isPresent || (index === 0 && !session.step.parent) ? 0 : -1,
    "aria-current": isPresent || undefined,
  };
  const unseen = (/** @type {string} */ text) => html("span", { class: "unseen" }, text);
  const number = html("small", {}, `${step.depth}.`);
  const sign = fault ? [html("span", { class: "sign", title: fault.name }, fault.sign), unseen(fault.name)] : [];
  const noun = moveWords(view, step.move).slice(0, -step.move.length);
  return html("button", attributes, number, unseen(`${player} ${noun}`), step.move, ...sign);
}

/** @param {Step[]} line */
export function drawMistakes(line) {
  const items = line.flatMap(({ mistake, depth }) => {
    if (!mistake) return [];
    const sign = html("span", { class: "sign" }, `${depth}. ${FAULTS[mistake.fault].sign}`);
    const why = mistake.why.map((words) => html("small", {}, words));
    return html("li", {}, html("button", { "data-step": depth }, sign, html("span", {}, mistake.text, ...why)));
  });
  redraw(byId("mistakes"), items);
  return items.length;
}
