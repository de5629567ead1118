// The headline, and the line under it.

import * as games from "./game.js";
import { capitalised, moveWords } from "./words.js";

/**
 * @import { Puzzle } from "./game.js"
 * @import { Session, Shown } from "./session.js"
 *
 * @typedef {Pick<Session, "searches" | "outage">} Findings
 */

/** @type {(session: Findings, shown: Shown) => [string, string]} */
export function verdict(session, shown) {
  const [{ searches, outage }, { game, view }] = [session, shown];
  const { best } = searches;
  const advice = best ? `${best.proved ? "Best" : "A guess"}: ${moveWords(view, best.move)}` : "";
  const hint = best && `${advice} (${best.proved ? best.text : "not proved"}).`;
  if (view.unplayable) {
    const winners = view.wins.map((win) => win.player);
    const result = ["No winner", `${winners[0]} has a line`, "Both have a line"][winners.length];
    return [result, `${view.status} It cannot be played on: ${view.unplayable}.`];
  }
  if (game.puzzle) return puzzleVerdict(session, shown, game.puzzle, hint);
  if (view.over) {
    const you = game.you && games.endingOf(game);
    const result = you ? (view.winner === you ? "You win" : "The computer wins") : `${view.winner} wins`;
    return [view.winner ? result : "Draw", view.status];
  }
  if (game.you) {
    if (searches.stateOf("reply") === "running") return ["Thinking…", `The computer plays ${view.to_move}.`];
    return [view.to_move === game.you ? "Your move" : "The computer’s turn", hint ?? view.status];
  }
  const isOpen = !outage && (searches.stateOf("ratings") ?? "running") === "running";
  const proved = searches.after(games.movesOf(game)).verdict;
  const known = proved?.value === "draw" ? "Draw with best play" : proved?.text;
  return [capitalised(known ?? (isOpen ? "Searching…" : "Not proved")), advice ? `${view.status} ${advice}.` : view.status];
}

/** @type {(session: Findings, shown: Shown, puzzle: Puzzle, hint: string | null) => [string, string]} */
function puzzleVerdict({ searches }, { game, view }, { player, attempt }, hint) {
  const played = game.line[game.depth];
  if (!attempt) return ["Try again", hint ?? `${player} played ${moveWords(view, played)} here. Find a better move.`];
  if (attempt === played) return ["Not that one", "That is the move of the game."];
  const review = searches.attempt;
  if (!review) return [searches.stateOf("attempt") === "failed" ? "Not judged" : "Judging…", view.status];
  const [before, after] = review.positions;
  // The review's own words would give the answer away.
  if (review.mistakes.length > 0) return ["Not that one", `Then: ${after.text}.`];
  if (review.lapses.length > 0) return ["Probably not", "It lowers the estimate. Nothing is proved."];
  if (before.value !== "unknown" && after.value !== "unknown") return ["Right", `Then: ${after.text}.`];
  return ["It looks good", "No fault was found in it, but that is not proved."];
}
