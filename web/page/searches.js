// The searches that the game in hand calls for, and what they have found. None changes the game.

import { Outage } from "./api.js";
import * as games from "./game.js";
import { grow, steps } from "./tree.js";

/**
 * @import { Advice, Ask, Choice, Mistake, Question, Ratings, Review, Route, Value, Verdict } from "./api.js"
 * @import { Game } from "./game.js"
 * @import { Shown } from "./session.js"
 *
 * @typedef {"reply" | "hint" | "advice" | "ratings" | "holding" | "review" | "attempt"} Name
 * @typedef {{key: string, state: "running" | "ended" | "failed", latest: any, controller: AbortController}} Search
 *
 * @typedef {object} Known What is known of one position, and of the move that led to it.
 * @property {Verdict} [verdict] Only a proved one.
 * @property {number} [estimate] X's expected result from 0 to 1.
 * @property {Mistake} [mistake]
 * @property {boolean} [isNews] Whether the last review did not have the verdict.
 */

/** @param {number} moves */
const reviewSeconds = (moves) => Math.min(2 + moves / 2, 15);
const ATTEMPT_SECONDS = 2;
/** More than any host allows. The search is then begun again. */
const ENDLESS_SECONDS = 86_400;
/** With no more moves left that are not proved to lose, each gets an estimate. */
const FEW_MOVES = 24;
/** @type {Record<Name, Route>} */
const ROUTES = { reply: "move", hint: "move", advice: "advice", ratings: "analysis", holding: "values", review: "review", attempt: "review" };

export class Searches {
  /** @type {Map<Name, Search>} */
  #searches = new Map();
  /** By the moves that lead to each position of the game in hand. @type {Map<string, Known>} */
  #known = new Map();
  /** The same for each game and start that has been in hand. @type {Map<string, Map<string, Known>>} */
  #knownFrom = new Map();
  /** The key of the advice that deepens until it is stopped. */
  #endless = "";
  /** The last review that came to its end. @type {Search | null} */
  #reviewed = null;
  #ask;
  #changed;

  /**
   * @param {Ask} ask
   * @param {(error?: unknown) => void} changed
   */
  constructor(ask, changed) {
    this.#ask = ask;
    this.#changed = changed;
  }

  /** @returns {Ratings | null} */
  get ratings() {
    return this.#latest("ratings");
  }

  /** The best few moves. @returns {Advice[]} */
  get advice() {
    return this.#latest("advice")?.moves ?? [];
  }

  get isEndless() {
    return this.#searches.get("advice")?.key === this.#endless;
  }

  /** What to do in an opening that is not over. @returns {{actions: string[], text: string} | null} */
  get counsel() {
    return (this.#latest("hint") ?? this.#latest("advice"))?.opening?.advice ?? null;
  }

  /** If most moves are proved to lose, the others. @returns {string[] | null} */
  get holding() {
    const moves = this.ratings?.moves ?? [];
    const left = moves.filter(({ value }) => value !== "loss").map(({ move }) => move);
    return left.length <= FEW_MOVES && moves.length > 2 * FEW_MOVES ? left : null;
  }

  /** The estimates of the moves that have one. */
  get estimates() {
    const valued = /** @type {Value[]} */ ([...(this.#latest("holding")?.moves ?? []), ...(this.counsel ? [] : this.advice)]);
    return new Map(valued.flatMap(({ move, proved, estimate }) => (proved || estimate === null ? [] : [[move, estimate]])));
  }

  /** The line's whole review. It stands while news of a proof has it made again. @returns {Review | null} */
  get review() {
    return this.#reviewed && this.#reviewed.key === this.#searches.get("review")?.key ? this.#reviewed.latest : null;
  }

  /** The review of a puzzle's attempt, once it is whole. @returns {Review | null} */
  get attempt() {
    return this.stateOf("attempt") === "ended" ? this.#latest("attempt") : null;
  }

  /** The move to recommend: a proved one, or else the first of the advice. @returns {Choice | null} */
  get best() {
    if (this.counsel) return null;
    const [rated, guess] = [this.ratings?.best, this.advice.at(0)?.proved ? null : this.advice.at(0)];
    return this.#latest("hint") ?? (rated?.proved ? rated : (guess ?? rated)) ?? null;
  }

  /** @param {Name} name */
  stateOf(name) {
    return this.#searches.get(name)?.state ?? null;
  }

  /** @type {(moves: readonly string[]) => Known} */
  after(moves) {
    return this.#known.get(moves.join()) ?? {};
  }

  /** What is known at the start and after each move of the game's line. @param {Game} game */
  along({ line }) {
    return Array.from({ length: line.length + 1 }, (_, depth) => this.after(line.slice(0, depth)));
  }

  /** The mistakes that have been found in any of the game's variations. @param {Game} game */
  mistakesOf({ variations }) {
    const found = steps(grow(variations)).map(({ moves }) => ({ moves, mistake: this.after(moves).mistake }));
    return found.flatMap(({ moves, mistake }) => (mistake ? { moves, mistake } : []));
  }

  /** The computer's move, or all that it does at its turn of an opening. It is given once. @returns {string[] | null} */
  takeReply() {
    if (this.stateOf("reply") !== "ended") return null;
    const { move, opening } = this.#latest("reply");
    this.#searches.delete("reply");
    return opening?.advice.actions ?? [move];
  }

  toggleEndless() {
    const search = this.#searches.get("advice");
    if (!search) return;
    search.controller.abort();
    [search.state, this.#endless] = ["ended", this.isEndless ? "" : search.key];
  }

  forgetEnded() {
    for (const [name, { state }] of this.#searches) if (state !== "running") this.#searches.delete(name);
  }

  /**
   * Stops each search that `shown` does not call for, and starts each that it does.
   * @param {Shown} shown
   * @param {{isCutOff: boolean, isHidden: boolean, isBusy: boolean}} conditions
   */
  follow(shown, { isCutOff, isHidden, isBusy }) {
    const { game } = shown;
    const start = JSON.stringify([game.identity, game.start]);
    this.#known = this.#knownFrom.get(start) ?? new Map();
    this.#knownFrom.set(start, this.#known);
    if (this.stateOf("review") === "ended" && this.along({ ...game, line: games.stretchOf(game) }).some(({ isNews }) => isNews)) this.#searches.delete("review");

    for (const [name, question] of /** @type {[Name, Question | null][]} */ (Object.entries(wanted(shown, this.holding)))) {
      const line = name === "review" ? games.stretchOf(game) : games.movesOf(game);
      const [key, search] = [JSON.stringify([question, start, line]), this.#searches.get(name)];
      // A host has few solvers, and a review can wait.
      const isAwaited = this.isEndless || (game.puzzle?.attempt && (this.stateOf("attempt") ?? "running") === "running");
      const isPaused = isCutOff || (isHidden && name !== "reply" && key !== this.#endless) || (isAwaited && name === "review");
      if (search && (search.key !== key || (isPaused && search.state === "running"))) {
        search.controller.abort();
        this.#searches.delete(name);
        if (search.key === this.#endless) this.#endless = "";
      }
      // While transitions wait, this position is about to be left.
      if (!question || isPaused || isBusy) continue;
      if (!this.#searches.has(name)) this.#run(name, question, key, line);
      else if (name === "advice" && this.isEndless && search?.state === "ended") {
        if (this.advice.every(({ proved }) => proved)) this.#endless = "";
        else this.#run(name, { ...question, seconds: ENDLESS_SECONDS }, key, line, search.latest);
      }
    }
  }

  /** @param {Name} name */
  #latest(name) {
    return this.#searches.get(name)?.latest ?? null;
  }

  /** @type {(name: Name, question: Question, key: string, moves: string[], earlier?: any) => Promise<void>} */
  async #run(name, question, key, moves, earlier = null) {
    /** @type {Search} */
    const search = { key, state: "running", latest: earlier, controller: new AbortController() };
    const { signal } = search.controller;
    this.#searches.set(name, search);
    if (name === "review") for (let depth = 0; depth <= moves.length; depth++) this.#note(moves.slice(0, depth), { isNews: false });
    try {
      for await (const latest of this.#ask(ROUTES[name], { ...question, seed: Math.floor(Math.random() * 2 ** 48) }, signal)) {
        signal.throwIfAborted();
        // A search that has begun again shows once it is as deep as it was.
        if (earlier && (latest.moves[0]?.depth ?? Infinity) < earlier.moves[0]?.depth) continue;
        search.latest = latest;
        if (name === "ratings") this.#noteRatings(moves, latest);
        if (name === "review") this.#noteReview(moves, latest);
        this.#changed();
      }
      signal.throwIfAborted();
      search.state = "ended";
      if (name === "review") this.#reviewed = search;
      this.#changed();
    } catch (error) {
      if (signal.aborted) return;
      // After an outage it begins again by itself.
      if (error instanceof Outage) this.#searches.delete(name);
      search.state = "failed";
      this.#changed(error);
    }
  }

  /** @type {(moves: string[], known: Known) => void} */
  #note(moves, known) {
    this.#known.set(moves.join(), { ...this.after(moves), ...known });
  }

  /** @type {(moves: string[], ratings: Ratings) => void} */
  #noteRatings(moves, { value, plies, plies_at_most, winner, text, moves: ratings }) {
    const isNew = (/** @type {string[]} */ line) => !this.after(line).verdict && this.after(line).isNews === false;
    if (value !== "unknown") {
      this.#note(moves, { verdict: { value, plies, plies_at_most, winner, text }, ...(isNew(moves) && { isNews: true }) });
    }
    if (!this.#latest("ratings").done) return;
    const proved = ratings.filter((rating) => rating.value !== "unknown").map(({ move }) => [...moves, move]);
    for (const line of proved.filter(isNew)) this.#note(line, { isNews: true });
  }

  /** @type {(moves: string[], review: Review) => void} */
  #noteReview(moves, { positions, mistakes, lapses, done }) {
    const faults = [...mistakes, ...lapses];
    // After a pass or a set-up, the review begins there.
    const skipped = moves.length + 1 - positions.length;
    positions.forEach((standing, depth) => {
      const { value, estimate, to_move } = standing;
      const [line, mistake] = [moves.slice(0, skipped + depth), faults.find(({ number }) => number === depth)];
      const isSharper = value !== "unknown" && (standing.plies !== null || !this.after(line).verdict?.plies);
      if (isSharper) this.#note(line, { verdict: standing });
      if (value !== "unknown") this.#note(line, { isNews: false });
      if (estimate !== undefined) this.#note(line, { estimate: to_move === "X" ? estimate : 1 - estimate });
      // An early estimate would blame moves that the whole review clears. The reasons come last too.
      if (done || (mistake?.proved && mistake.text !== this.after(line).mistake?.text)) this.#note(line, { mistake });
    });
  }
}

/**
 * @param {Shown} shown
 * @param {string[] | null} holding
 * @returns {Record<Name, Question | null>}
 */
function wanted({ game, view, record }, holding) {
  const [here, { puzzle }, stretch] = [games.questionOf(game), game, games.stretchOf(game)];
  const preset = stretch.some(games.restartOf) ? 0 : (record?.presetOf(stretch) ?? 0);
  const analyses = games.showsValues(game, view);
  const isOpen = analyses && !view.over;
  return {
    reply: games.awaitsComputer(game, view) ? { ...here, level: game.level } : null,
    hint: game.wantsHint && !view.over ? here : null,
    advice: isOpen ? here : null,
    ratings: analyses ? here : null,
    holding: isOpen && holding?.length && holding.every((move) => view.legal.some((legal) => legal.move === move)) ? { ...here, only: holding } : null,
    review: (analyses || (puzzle && !puzzle.isListed)) && game.line.length > 0 ? { ...games.questionOf(game, stretch), preset, seconds: reviewSeconds(stretch.length) } : null,
    attempt: puzzle?.attempt
      ? { game: game.identity, position: puzzle.position, to_move: puzzle.player, moves: [puzzle.attempt], seconds: ATTEMPT_SECONDS }
      : null,
  };
}
