// The headline, and the line under it.

import * as games from "./game.js";
import { solves } from "./preview.js";
import { capitalised, moveWords, percent, sideName } from "./words.js";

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
  const hint = searches.counsel?.text ?? (best && `${advice} (${best.proved ? best.text : "not proved"}).`);
  const status = games.isInOpening(view) ? (view.opening?.text ?? "") : view.status;
  if (view.unplayable) {
    const winners = view.wins.map((win) => win.player);
    const result = ["No winner", `${sideName(view, winners[0])} has a line`, "Both have a line"][winners.length];
    return [result, `${view.status} It cannot be played on: ${view.unplayable}.`];
  }
  if (game.puzzle) return puzzleVerdict(session, shown, game.puzzle, hint);
  if (view.over) {
    const you = game.you && games.endingOf(game);
    const result = you ? (view.winner === games.colourOf(view, you) ? "You win" : "The computer wins") : `${sideName(view, view.winner ?? "X")} wins`;
    return [view.winner ? result : "Draw", view.status];
  }
  if (game.you) {
    const own = games.isInOpening(view) ? status : `The computer plays ${sideName(view, view.to_move)}.`;
    if (searches.stateOf("reply") === "running") return ["Thinking…", own];
    return [view.actor === game.you ? "Your move" : "The computer’s turn", hint ?? status];
  }
  const proved = searches.after(games.movesOf(game)).verdict;
  if (games.isInOpening(view)) return ["The opening", `${status} ${searches.counsel?.text ?? ""}`];
  if (proved) return [proved.value === "draw" ? "Draw with best play" : capitalised(proved.text), advice ? `${status} ${advice}.` : status];
  const [guess] = searches.advice;
  if (guess && !guess.proved) return [`${percent(guess.estimate)} for ${sideName(view, view.to_move)}, with ${moveWords(view, guess.move)}`, `${status} An estimate, not proved.`];
  const isOpen = !outage && (searches.stateOf("ratings") ?? "running") === "running";
  return [isOpen ? "Searching…" : "Not proved", advice ? `${status} ${advice}.` : status];
}

/** @type {(session: Findings, shown: Shown, puzzle: Puzzle, hint: string | null) => [string, string]} */
function puzzleVerdict({ searches }, shown, { player, attempt, isListed }, hint) {
  const { game, view, record } = shown;
  if (!attempt && isListed) return [`Puzzle ${game.source?.number} of ${record?.file.list.length}`, hint ?? record?.after(game, []).comment ?? ""];
  const played = game.line[game.depth];
  if (!attempt) return ["Try again", hint ?? `${sideName(view, player)} played ${moveWords(view, played)} here. Find a better move.`];
  if (solves(shown)) return ["Right", record?.after(game, [attempt]).next.length ? "The board shows how it goes on." : "That is the puzzle’s solution."];
  const review = searches.attempt;
  if (!review) return [searches.stateOf("attempt") === "failed" ? "Not judged" : "Judging…", view.status];
  const [[before, after], [fault]] = [review.positions, [...review.mistakes, ...review.lapses]];
  const result = after.estimate === undefined ? `Then: ${after.text}.` : `It leaves an estimate of ${percent(1 - after.estimate)}.`;
  if (fault?.fault === "slip" && !isListed) return ["Good, but slow", "There is a quicker win."];
  // The review's own words would give the answer away.
  const shows = (fault?.punishment?.pv.length ?? 0) > 1 ? " The board shows how." : "";
  if (attempt === played || isListed || fault) return [review.lapses.length > 0 ? "Not quite" : "Not that one", result + shows];
  if (before.value !== "unknown" && after.value !== "unknown") return ["Right", result];
  return ["That will do", `It is about as good as the best move found. ${result}`];
}
