// What the page shows, and the requests that keep it true. It knows no rules and no elements.

import * as api from "./api.js";
import { Step } from "./tree.js";

/**
 * @import { Advice, Choice, Player, Ratings, Rules, View } from "./api.js"
 * @import { Saved } from "./address.js"
 */

const REVIEW_SECONDS = 15;

export class Session {
  /** @type {Rules} */
  rules = { game: "connect4" };
  start = "";
  step = new Step();
  /** @type {Player | null} */
  you = null;
  level = "strong";

  /** The position last described by the server. @type {View | null} */
  view = null;
  /** @type {Ratings | null} */
  ratings = null;
  /** The best few moves. @type {Advice[]} */
  advice = [];
  /** @type {Choice | null} */
  hint = null;
  /** The markers on a board that is being edited. @type {(Player | null)[] | null} */
  draft = null;
  notice = "";

  #changed;
  /** The end of the line that is, or was last, under review. @type {Step | null} */
  #reviewed = null;
  /** The step that `view` shows. */
  #shown = this.step;
  /** Ends when the server has described the present step. */
  #arrival = Promise.resolve();
  #moves = Promise.resolve();
  #isHidden = false;

  /** @param {() => void} changed Hears of every change. */
  constructor(changed) {
    this.#changed = changed;
    const ended = (/** @type {Error | null} */ error) => (error ? this.say(error.message) : changed());
    this.loading = new api.Slot(ended);
    this.replying = new api.Slot(ended);
    this.hinting = new api.Slot(ended);
    this.rating = new api.Slot(ended);
    this.advising = new api.Slot(ended);
    this.reviewing = new api.Slot(ended);
  }

  /** The move to recommend: a proved one, or else the first of the advice. */
  get best() {
    const [rated, guess] = [this.ratings?.best, this.advice.at(0)?.proved ? null : this.advice.at(0)];
    return this.hint ?? (rated?.proved ? rated : (guess ?? rated)) ?? null;
  }

  /** Values would spoil a game against the computer, so they wait for its end. */
  get showsValues() {
    return !this.draft && (this.you === null || Boolean(this.view?.over));
  }

  /** @param {string} notice */
  say(notice) {
    this.notice = notice;
    this.#changed();
  }

  /**
   * Begins another game, if the server accepts its rules and `position`, which may be moves.
   * @param {Saved["rules"]} rules
   * @param {string} position
   * @param {Partial<Saved>} saved
   * @param {Rules[]} others Rules to try in turn, should the position not fit.
   */
  open(rules, position = "", saved = {}, others = []) {
    return (this.#arrival = this.loading.run(async (signal) => {
      const ask = (/** @type {Saved["rules"]} */ tried) => api.position({ ...tried, position }, signal);
      const orElse = (/** @type {Promise<View>} */ asked, /** @type {Rules} */ other) =>
        asked.catch((refusal) => ask(other).catch(() => Promise.reject(refusal)));
      this.replying.cancel();
      const view = await others.reduce(orElse, ask(rules)).catch(async (refusal) => {
        // The game in hand goes on.
        if (this.view && !this.draft && !signal.aborted) await this.#describe(signal, false);
        throw refusal;
      });
      const { game, width, height, k, first, maker_breaker, rule, grid } = view.game;
      const size = grid ? `${width}x${height}` : String(width);
      this.#stop();
      // Against the computer, the person goes on moving first, or second.
      const turn = this.you === this.rules.first ? first : first === "X" ? "O" : "X";
      this.you = saved.you === undefined ? this.you && (position ? view.to_move : turn) : saved.you;
      const listed = view.identity.lines?.map((line) => line.join(" ")).join("\n");
      const lines = ("lines" in rules && rules.lines) || (game === "custom" ? (listed ?? "[]") : undefined);
      this.rules = { game, size, k: lines ? undefined : k, first, maker_breaker, lines, rule };
      this.start = view.start_ply > 0 ? view.start : "";
      this.level = saved.level ?? this.level;
      const pasted = view.played.reduce((step, { move }) => step.after(move), new Step());
      this.step = pasted.parent ? pasted : (saved.step ?? pasted);
      this.notice = "";
      await this.#describe(signal, false);
    }));
  }

  /**
   * @param {Step | null | undefined} step
   * @param {boolean} isPlayed Whether the computer should answer even a move that it has answered.
   */
  go(step, isPlayed = false) {
    if (!step || !this.view) return;
    this.#stop(step.end === this.#reviewed);
    this.step = step;
    this.notice = "";
    this.#arrival = this.loading.run((signal) => this.#describe(signal, isPlayed));
    this.#changed();
  }

  /** Plays a move once those before it have arrived, if it is legal then. @param {string} move */
  play(move) {
    this.#moves = this.#moves.then(async () => {
      await this.#arrival;
      const isLegal = this.view?.legal.some((legal) => legal.move === move);
      if (isLegal && this.#shown === this.step && !this.replying.isBusy && !this.draft) {
        this.go(this.step.after(move), true);
      }
    });
  }

  /** Who made the move that led to `step`. @param {Step} step */
  moverOf(step) {
    const isSameSide = (step.depth - this.#shown.depth) % 2 !== 0;
    return (this.view?.to_move === "X") === isSameSide ? "X" : "O";
  }

  /** The move that `takeBack` would delete: the person's last or, in analysis, the present one. */
  get lastOwnMove() {
    const moves = this.step.path.slice(1);
    return moves.findLast((step) => this.you === null || this.moverOf(step) === this.you);
  }

  takeBack() {
    const step = this.lastOwnMove;
    step?.remove();
    this.go(step?.parent);
  }

  /** Plays the computer as `you`, or with `null` analyses both sides. @param {Player | null} you */
  setSide(you) {
    this.you = you;
    this.go(this.step, true);
  }

  /** Analyses the position at `step`. @param {Step | null | undefined} step */
  study(step) {
    this.you = null;
    this.go(step);
  }

  askHint() {
    if (!this.view || this.view.over || this.draft || this.replying.isBusy) return;
    this.hinting.run(async (signal) => {
      this.hint = await api.move(this.#question(this.step), signal);
    });
    this.#changed();
  }

  /** Begins or goes on editing the board, or with `null` gives up. @param {(Player | null)[] | null} cells */
  edit(cells) {
    this.#stop();
    this.draft = cells;
    if (cells) this.#changed();
    else this.go(this.step);
  }

  /** A page out of sight searches nothing. @param {boolean} isHidden */
  setHidden(isHidden) {
    this.#isHidden = isHidden;
    if (isHidden && this.reviewing.isBusy) this.#reviewed = null;
    if (isHidden) [this.advising, this.rating, this.reviewing].forEach((slot) => slot.cancel());
    else if (!this.ratings?.done || !this.#reviewed) this.analyse();
  }

  /** Rates the present position's moves, and reviews the line through it. */
  analyse() {
    if (!this.showsValues || this.#isHidden || this.#shown !== this.step) return;
    const [step, end] = [this.step, this.step.end];
    this.advising.run(async (signal) => {
      for await (const { moves } of api.advice(this.#question(step), signal)) {
        signal.throwIfAborted();
        this.advice = moves;
        this.#changed();
      }
    });
    this.rating.run(async (signal) => {
      for await (const ratings of api.analysis(this.#question(step), signal)) {
        signal.throwIfAborted();
        this.ratings = ratings;
        if (ratings.value !== "unknown") step.verdict = ratings;
        this.#changed();
      }
    });
    if (end !== this.#reviewed && end.parent) this.#review(end);
    this.#changed();
  }

  /** @param {Step} end */
  #review(end) {
    this.#reviewed = end;
    this.reviewing.run(async (signal) => {
      const question = { ...this.#question(end), seconds: REVIEW_SECONDS };
      for await (const { positions, mistakes, lapses, done } of api.review(question, signal)) {
        signal.throwIfAborted();
        const faults = [...mistakes, ...lapses.map((lapse) => ({ ...lapse, fault: /** @type {const} */ ("lapse") }))];
        for (const step of end.path) {
          const { value, estimate, to_move } = positions[step.depth];
          if (value !== "unknown") step.verdict = positions[step.depth];
          if (estimate !== undefined) step.estimate = to_move === "X" ? estimate : 1 - estimate;
          const mistake = faults.find(({ number }) => number === step.depth);
          if (mistake || done) step.mistake = mistake ?? null;
        }
        this.#changed();
      }
    });
  }

  /**
   * Shows the present step. A move that the server refuses is dropped with what follows it, and the
   * moves before it are kept.
   * @param {AbortSignal} signal
   * @param {boolean} isPlayed
   */
  async #describe(signal, isPlayed) {
    this.step.visit();
    // Moves from an address have not been checked, so a new line is asked about up to its end.
    for (let end = this.step.end; ; end = this.step.end) {
      const asked = end.isChecked ? this.step : end;
      try {
        const view = await api.position(this.#question(asked), signal);
        asked.path.forEach((step) => (step.isChecked = true));
        if (asked !== this.step) continue;
        this.view = view;
        break;
      } catch (error) {
        if (!(error instanceof api.Refusal) || !asked.parent) {
          // The board still shows the last position, so that is where the game goes on from.
          if (!signal.aborted && this.#shown.path[0] === this.step.path[0]) this.step = this.#shown;
          throw error;
        }
        asked.remove();
        if (asked === this.step) this.step = asked.parent;
        this.notice = error.message;
      }
    }
    const step = (this.#shown = this.step);
    const isComputers = this.you !== null && !this.view.over && this.view.to_move !== this.you;
    if (isComputers && (isPlayed || !step.next)) this.#reply();
    this.analyse();
  }

  #reply() {
    this.replying.run(async (signal) => {
      const { move } = await api.move({ ...this.#question(this.step), level: this.level }, signal);
      this.go(this.step.after(move));
    });
  }

  /** Cancels every search of the position that is being left. */
  #stop(keepsReview = false) {
    [this.replying, this.hinting, this.advising, this.rating].forEach((slot) => slot.cancel());
    this.ratings = this.hint = this.draft = null;
    this.advice = [];
    if (keepsReview && this.you === null) return;
    this.reviewing.cancel();
    this.#reviewed = null;
  }

  /** @param {Step} step */
  #question(step) {
    return { ...this.rules, position: this.start, moves: step.moves };
  }
}
