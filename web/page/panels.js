// Everything beside the board that follows the game: the verdict, the buttons and the lists.

import { chart, stepAt } from "./chart.js";
import { byId, find, html, marker, redraw, setText } from "./dom.js";
import { connectLists, drawMistakes, drawMoves } from "./movelist.js";
import { capitalised, moveWords } from "./words.js";

/**
 * @import { Player, View } from "./api.js"
 * @import { Session } from "./session.js"
 */

/** The most threats that are spelled out. */
const LISTED_THREATS = 6;

/**
 * What each button does, by its id. The keys use these too.
 * @type {Record<string, (session: Session) => void>}
 */
export const ACTIONS = {
  start: (session) => session.go(session.step.path[0]),
  back: (session) => session.go(session.step.parent),
  forward: (session) => session.go(session.step.next),
  end: (session) => session.go(session.step.end),
  best: (session) => session.play(session.best?.move ?? ""),
  longer: (session) => session.analyse(),
  hint: (session) => session.askHint(),
  undo: (session) => session.takeBack(),
  remove: (session) => session.takeBack(),
  study: (session) => session.study(session.step.path.find((s) => s.mistake)?.parent ?? session.step),
  promote: (session) => {
    session.step.promote();
    session.go(session.step);
  },
  dismiss: (session) => session.say(""),
};

/** @param {Session} session */
export function connectPanels(session) {
  for (const [id, action] of Object.entries(ACTIONS)) {
    const button = byId(id);
    button.addEventListener("click", () => button.ariaDisabled === "true" || action(session));
  }
  connectLists(session);
  byId("advice").addEventListener("click", ({ target }) => {
    if (target instanceof Element) session.play(target.closest("button")?.dataset.advice ?? "");
  });
  byId("chart").addEventListener("click", (event) => {
    const { left, width } = byId("chart").getBoundingClientRect();
    session.study(stepAt(session.step.end.path, (event.clientX - left) / width));
  });
  byId("mode").addEventListener("change", () => {
    const isPlay = find("#mode :checked", HTMLInputElement).value === "play";
    session.setSide(isPlay ? (session.view?.to_move ?? null) : null);
  });
  const [you, level] = [find("#you", HTMLSelectElement), find("#level", HTMLSelectElement)];
  you.addEventListener("change", () => session.setSide(/** @type {Player} */ (you.value)));
  level.addEventListener("change", () => {
    session.level = level.value;
    session.go(session.step);
  });
}

/**
 * @param {Session} session
 * @param {View} view
 */
export function drawPanels(session, view) {
  const { step, you, showsValues } = session;
  const line = step.end.path;
  const isSearching = [session.rating, session.replying, session.hinting].some((slot) => slot.isBusy);
  const [headline, detail] = verdict(session, view);
  const face = view.over ? view.winner : showsValues ? (step.verdict?.winner ?? null) : view.to_move;
  setText("headline", headline);
  setText("detail", detail);
  redraw(byId("turn"), face ? [marker(face)] : []);
  find(`#mode [value=${you ? "play" : "analyse"}]`, HTMLInputElement).checked = true;
  find("#you", HTMLSelectElement).value = you ?? "X";
  find("#level", HTMLSelectElement).value = session.level;

  const shown = {
    spinner: isSearching,
    opponent: you,
    best: !you,
    longer: !you && !isSearching && session.ratings?.complete === false,
    hint: you && !view.over,
    undo: you,
    study: you && view.over,
    remove: !you && step.parent,
    promote: !step.isOnMainLine,
    advice: !you && session.advice.length > 0,
    chart: showsValues,
    review: showsValues && line.length > 1,
    legend: showsValues && !you,
    threats: !view.game.grid && !session.draft,
  };
  for (const [id, isShown] of Object.entries(shown)) byId(id).hidden = !isShown;
  // Unlike a disabled button, one marked so keeps the focus.
  const usable = {
    start: step.parent,
    back: step.parent,
    forward: step.next,
    end: step.next,
    best: session.best,
    hint: !isSearching,
    undo: session.lastOwnMove,
  };
  for (const [id, isUsable] of Object.entries(usable)) byId(id).ariaDisabled = String(!isUsable);
  setText("best", session.best?.proved === false ? "Play best guess" : "Play best move");

  redraw(byId("advice"), adviceList(session, view));
  redraw(byId("chart"), [chart(line, step)]);
  drawMoves(session, view);
  const [mistakes, unproved] = [drawMistakes(line), line.filter((s) => !s.verdict).length];
  const summary = unproved ? `${unproved} of ${line.length} positions not proved` : mistakes ? "" : "None";
  setText("review-note", session.reviewing.isBusy ? "Searching…" : summary);
  redraw(byId("threats"), threatList(view));

  if (session.loading.isBusy) return;
  const said = step.parent ? `${session.moverOf(step)} played ${moveWords(view, step.move)}. ` : "";
  setText("announcer", isSearching ? `${said}${view.status}` : `${said}${headline}. ${detail}`);
}

/**
 * The headline, and the line under it.
 * @param {Session} session
 * @param {View} view
 */
function verdict(session, view) {
  const { you, step } = session;
  if (view.over) {
    const result = you ? (view.winner === you ? "You win" : "The computer wins") : `${view.winner} wins`;
    return [view.winner ? result : "Draw", view.status];
  }
  const { best } = session;
  const advice = best ? `${best.proved ? "Best" : "A guess"}: ${moveWords(view, best.move)}` : "";
  if (you) {
    if (session.replying.isBusy) return ["Thinking…", `The computer plays ${view.to_move}.`];
    const hint = best && `${advice} (${best.proved ? best.text : "not proved"}).`;
    return [view.to_move === you ? "Your move" : "The computer’s turn", hint ?? view.status];
  }
  const open = session.rating.isBusy || session.loading.isBusy ? "Searching…" : "Not proved";
  const known = step.verdict?.value === "draw" ? "Draw with best play" : step.verdict?.text;
  return [capitalised(known ?? open), advice ? `${view.status} ${advice}.` : view.status];
}

/**
 * The best few moves, each with what is known of it and its line.
 * @param {Session} session
 * @param {View} view
 */
function adviceList({ advice }, view) {
  return advice.map(({ move, proved, text, estimate, pv, idea }) => {
    const known = proved ? text : `estimate: ${Math.round(100 * estimate)}% for ${view.to_move}`;
    const words = html("span", {}, idea ? `${known}, by ${idea.text}` : known, html("small", {}, pv.join(" ")));
    return html("li", {}, html("button", { "data-advice": move, title: pv.join(" ") }, html("b", {}, move), words));
  });
}

/** The threats over a row, in words. @param {View} view */
function threatList({ threats, over }) {
  const items = threats.slice(0, LISTED_THREATS).map(({ player, cell, cells }) =>
    html("li", { class: player }, `${player} threatens `, html("b", {}, String(cell)), ` (${cells.join(" ")})`),
  );
  const more = threats.length - items.length;
  if (more > 0) items.push(html("li", {}, `and ${more} more`));
  return items.length > 0 || over ? items : [html("li", {}, "No open threats. They will show as arcs over the row.")];
}
