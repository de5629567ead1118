// Everything beside the board that follows the game: the verdict, the buttons and the lists.

import { chart, depthAt } from "./chart.js";
import { byId, find, html, marker, redraw, setText } from "./dom.js";
import * as games from "./game.js";
import { connectLists, drawMistakes, drawMoves, lineButton, stepName } from "./movelist.js";
import { reveal } from "./notice.js";
import { verdict } from "./verdict.js";
import { capitalised, moveWords, percent, sideName } from "./words.js";

/**
 * @import { Player, View } from "./api.js"
 * @import { Preview } from "./preview.js"
 * @import { Game } from "./game.js"
 * @import { Session, Shown } from "./session.js"
 */

/** The most threats that are spelled out. */
const LISTED_THREATS = 6;

/** A change that waits while a board is being edited. @type {(change: (game: Game, view: View) => Game | null) => (session: Session) => Promise<boolean>} */
const changing = (change) => (session) => session.change((game, view) => (game.draft ? null : change(game, view)));

/** The number of the first mistake after this many moves, or 0. @type {(session: Session, game: Game, after: number) => number} */
const nextMistake = ({ searches }, game, after) => Math.max(0, searches.along(game).findIndex(({ mistake }, number) => mistake && number > after));

/**
 * What each button does, by its id. The keys use these too.
 * @type {Record<string, (session: Session) => unknown>}
 */
export const ACTIONS = {
  start: changing((game) => games.atDepth(game, 0)),
  back: changing((game) => games.atDepth(game, games.movesOf(game).length - 1)),
  forward: changing((game) => games.atDepth(game, game.depth + 1)),
  end: changing((game) => games.atDepth(game, Infinity)),
  // While a change waits, the best move is that of the position before it.
  best: (session) => session.isBusy || session.play(session.searches.best?.move ?? ""),
  longer: (session) => session.searchAgain(),
  endless: (session) => session.toggleEndless(),
  hint: changing((game, view) => (games.isComputersTurn(game, view) ? null : { ...game, wantsHint: true })),
  resume: (session) => changing((game) => ({ ...game, isDue: true }))(session).then(() => session.searchAgain()),
  undo: (session) => session.takeBack(),
  remove: (session) => session.takeBack(),
  restore: changing(games.restored),
  promote: changing(games.promoted),
  again: (session) => reveal(session.newGame(null, session.shown && games.endingOf(session.shown.game))),
  study: async (session) => {
    await session.change((game) => ({ ...games.atDepth(game, (nextMistake(session, game, 0) || game.depth + 1) - 1), you: null }));
    requestAnimationFrame(() => {
      byId("review").focus({ preventScroll: true });
      byId("review").scrollIntoView({ block: "nearest" });
    });
  },
  retry: changing((game) => game.puzzle && { ...game, puzzle: { ...game.puzzle, attempt: null } }),
  solution: changing((game) => games.atDepth(game, game.depth)),
  "next-puzzle": (session) => {
    const { game, record } = session.shown ?? {};
    if (game) reveal(record?.isPuzzle ? session.openListed((game.source?.number ?? 0) + 1) : session.tryAgain(nextMistake(session, game, game.depth + 1)));
  },
};

/** @type {(session: Session, preview: Preview) => void} */
export function connectPanels(session, preview) {
  for (const [id, action] of Object.entries(ACTIONS)) {
    const button = byId(id);
    // While a transition waits, the button's state is about to change.
    button.addEventListener("click", () => (button.ariaDisabled === "true" && !session.isBusy) || action(session));
  }
  connectLists(session, preview);
  for (const id of ["advice", "branches", "choices"]) {
    byId(id).addEventListener("click", ({ target }) => {
      const move = target instanceof Element && target.closest("button")?.dataset.move;
      if (move && !session.isBusy) reveal(session.play(move));
    });
  }
  byId("chart").addEventListener("click", (event) => {
    const { left, width } = byId("chart").getBoundingClientRect();
    reveal(session.change((game) => ({ ...games.atDepth(game, depthAt(game.line.length, (event.clientX - left) / width)), you: null })));
  });
  const setSide = (/** @type {(game: Game, view: View) => Player | null} */ side) =>
    changing((game, view) => ({ ...games.atDepth(game, game.depth), you: side(game, view), isDue: true }))(session);
  byId("mode").addEventListener("change", () => {
    const isPlay = find("#mode :checked", HTMLInputElement).value === "play";
    setSide((game, view) => (isPlay ? (games.endingOf(game) ?? (game.puzzle?.player ?? view.actor)) : null));
  });
  const [you, level] = [find("#you", HTMLSelectElement), find("#level", HTMLSelectElement)];
  you.addEventListener("change", () => {
    const side = /** @type {Player} */ (you.value);
    setSide(() => side);
  });
  level.addEventListener("change", () => {
    const { value } = level;
    session.change((game) => ({ ...game, level: value }));
  });
}

/**
 * @param {Session} session
 * @param {Shown} shown
 */
export function drawPanels(session, shown) {
  const { game, view, record } = shown;
  const [{ searches }, { you, puzzle, line, depth }] = [session, game];
  const [showsValues, known, moves] = [games.showsValues(game, view), searches.along(game), games.movesOf(game)];
  const isSearching = /** @type {const} */ (["ratings", "reply", "hint", "attempt"]).some((name) => searches.stateOf(name) === "running");
  const hasFailed = /** @type {const} */ (["ratings", "advice", "review", "attempt"]).some((name) => searches.stateOf(name) === "failed");
  const [headline, detail] = verdict(session, shown);
  const face = view.over ? view.winner : showsValues ? (known[depth].verdict?.winner ?? null) : view.to_move;
  setText("headline", headline);
  setText("detail", detail);
  redraw(byId("turn"), face ? [marker(face)] : []);
  if (!session.isBusy) {
    find(`#mode [value=${you ? "play" : "analyse"}]`, HTMLInputElement).checked = true;
    const sides = game.opening ? ["First", "Second"] : view.game.sides;
    [...find("#you", HTMLSelectElement).options].forEach((option, index) => option.text === sides[index] || (option.text = sides[index]));
    for (const [id, value] of Object.entries({ you: you ?? "X", level: game.level })) {
      const list = find(`#${id}`, HTMLSelectElement);
      if (list.value !== value) list.value = value;
    }
  }

  const analyses = !you && showsValues;
  const { comment, next } = (!puzzle && record?.after(game, moves)) || { comment: "", next: [] };
  const [black, white] = record?.players ?? [];
  const names = [(black || white) && `${black ?? "?"} (${view.game.sides[0]}) – ${white ?? "?"} (${view.game.sides[1]})`, record?.result, record?.about].filter(Boolean).join(", ");
  const isWaiting = !games.awaitsComputer(game, view) || searches.stateOf("reply") === "failed";
  const { opening } = view;
  const [options, isInOpening] = [(!puzzle && !games.isComputersTurn(game, view) && opening?.options) || [], games.isInOpening(view)];
  const title = [opening?.rule && capitalised(opening.rule), opening?.name, you && opening?.rule && `you have ${sideName(view, games.colourOf(view, you))}`].filter(Boolean).join(", ");
  const visible = {
    spinner: isSearching,
    opponent: you,
    choices: options.length > 0,
    "opening-title": title,
    best: analyses && !view.over && !isInOpening,
    endless: analyses && !isInOpening && searches.advice.some(({ depth }) => depth !== null),
    longer: hasFailed || (analyses && !isSearching && searches.ratings?.complete === false),
    hint: (you || (puzzle && !puzzle.attempt)) && !view.over && !games.isComputersTurn(game, view),
    resume: games.isComputersTurn(game, view) && isWaiting,
    undo: you,
    study: you && view.over && !view.unplayable,
    again: view.over && !puzzle && !view.unplayable,
    retry: puzzle?.attempt,
    solution: puzzle,
    "next-puzzle": record?.isPuzzle ? (game.source?.number ?? 0) < record.file.list.length : puzzle && nextMistake(session, game, depth + 1),
    moves: !puzzle?.isListed,
    unmarked: searches.holding,
    remove: !you && !puzzle && depth > 0,
    restore: game.deletions.length > 0,
    promote: !games.isOnMainLine(game),
    advice: analyses && searches.advice.length > 0,
    chart: showsValues,
    comment,
    names,
    assumption: record?.assumption,
    branches: !you && next.length > 1,
    review: showsValues && line.length > 0,
    legend: analyses,
    threats: !view.game.grid && !game.draft && !view.unplayable,
  };
  for (const [id, isShown] of Object.entries(visible)) byId(id).hidden = !isShown;
  // Unlike a disabled button, one marked so keeps the focus.
  const usable = {
    start: moves.length,
    back: moves.length,
    forward: depth < line.length,
    end: depth < line.length,
    best: searches.best,
    undo: game.opening ? games.retracted(game, view) || (!isInOpening && games.lastOwnMove(game, view) > 3) : games.lastOwnMove(game, view),
  };
  for (const [id, isUsable] of Object.entries(usable)) byId(id).ariaDisabled = String(!isUsable);
  const count = game.deletions.at(-1)?.count;
  setText("restore", `Restore ${count === 1 ? "the deleted move" : `${count} deleted moves`}`);
  setText("best", searches.best?.proved === false ? "Play best guess" : "Play best move");
  setText("longer", hasFailed ? "Search again" : "Search longer");
  setText("endless", searches.isEndless ? "Stop" : "Analyse until stopped");
  setText("next-puzzle", record?.isPuzzle ? "Next puzzle" : "Next mistake");
  setText("opening-title", title);
  redraw(byId("choices"), options.map(({ action, text }) => html("button", { "data-move": action }, capitalised(text))));
  setText("comment", comment);
  setText("names", names);
  setText("assumption", record?.assumption ?? "");
  redraw(byId("branches"), next.map((move) => html("button", { "data-move": move, class: "quiet" }, stepName(move))));

  redraw(byId("advice"), adviceList(session, shown));
  redraw(byId("chart"), [chart(known, depth, view.game.sides)]);
  drawMoves(session, shown);
  const [mistakes, unproved, state] = [drawMistakes(known, line), known.filter((k) => !k.verdict).length, searches.stateOf("review")];
  const summary = unproved ? `${unproved} of ${known.length} positions not proved` : mistakes ? "" : "None";
  const pending = session.outage ? "Not reviewed yet" : state === "failed" ? "The review failed" : "Searching…";
  setText("review-note", state === "ended" ? summary : pending);
  redraw(byId("summary"), summaryOf(session, view));
  redraw(byId("threats"), threatList(view));

  if (session.isBusy) return;
  const said = moves.length ? `${sideName(view, games.moverAfter(game, view, moves.slice(0, -1)))} played ${moveWords(view, stepName(moves[moves.length - 1]))}. ` : "";
  setText("announcer", isSearching ? `${said}${view.status}` : `${said}${headline}. ${detail}`);
}

/** The best few moves, each with what is known of it and its line. @type {(session: Session, shown: Shown) => HTMLElement[]} */
function adviceList({ searches }, { game, view }) {
  return searches.advice.map(({ move, cell, proved, text, estimate, depth, pv, how }) => {
    const known = proved ? `proved: ${text}` : `estimate: ${percent(estimate)} for ${sideName(view, view.to_move)}${depth ? `, depth ${depth}` : ""}`;
    const attributes = { "data-move": games.pointsOf(game, view).find((point) => point.cell === cell)?.move, class: proved ? "proved" : "estimated" };
    const line = lineButton(how ? `${pv.join(" ")} (${how})` : pv.join(" "), games.movesOf(game), pv);
    return html("li", {}, html("button", attributes, html("b", {}, move), html("span", {}, known)), line);
  });
}

/** Who lost the game and by which move, the accuracies, and how the opening went. @type {(session: Session, view: View) => HTMLElement[]} */
function summaryOf({ searches: { review } }, view) {
  if (!review) return [];
  const shares = /** @type {const} */ (["X", "O"]).flatMap((side) => (review.accuracy[side] === null ? [] : `${sideName(view, side)} ${percent(review.accuracy[side])}`));
  const preset = review.preset > 0 ? [`The set opening, up to move ${review.preset}, is not judged.`] : [];
  const notes = [...preset, ...(review.opening?.judgements ?? []).map(({ text }) => text), ...(shares.length > 0 ? [`Accuracy: ${shares.join(", ")}.`] : [])];
  return [html("p", {}, review.summary), ...notes.map((text) => html("small", {}, text))];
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
