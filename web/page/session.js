// The page's one state. It changes only by whole transitions, one at a time: each works out the next
// game, has the library describe it, and only then replaces the state. It knows no rules and no elements.

import { fromAddress } from "./address.js";
import { Outage, answer } from "./api.js";
import * as games from "./game.js";
import { Searches } from "./searches.js";

/**
 * @import { Ask, Listed, Opening, Question, Rules, View } from "./api.js"
 * @import { Game } from "./game.js"
 *
 * @typedef {{game: Game, view: View}} Shown
 * @typedef {"board" | "rules" | "paste"} Place The part of the page that a message is about.
 * @typedef {{question: Question, list: Listed[], number: number}} OpenFile A file of several games.
 *
 * @typedef {object} History The browser's, or a stand-in.
 * @property {(shown: Shown) => void} replace
 * @property {(shown: Shown) => void} push
 *
 * @typedef {object} Plan
 * @property {Game} game
 * @property {"push" | "keep"} [entry] Adds an entry to the history, or leaves an address that needs mending.
 * @property {Game} [left] What stays in the entry before, if that is not the game as it was.
 * @property {(game: Game, view: View) => Game} [finish] The part of the change that needs the next view.
 * @property {string | null} [warning]
 * @property {OpenFile | null} [file]
 *
 * @typedef {(signal: AbortSignal) => Plan | null | Promise<Plan | null>} Change Null changes nothing.
 */

const RETRY_MS = 1000;
const USUAL_LEVEL = "strong";

export class Session {
  /** @type {Shown | null} */
  shown = null;
  /** @type {{text: string, place: Place} | null} */
  notice = null;
  /** Why nothing answers, for as long as that is so. */
  outage = "";
  /** @type {OpenFile | null} */
  file = null;

  #ask;
  #history;
  #changed;
  #retryMs;
  /** Aborting it drops every transition that has not happened yet. */
  #epoch = new AbortController();
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #waiting = 0;
  /** Whether the history's present entry is that of the game shown, and so may be overwritten. */
  #ownsEntry = false;
  /** Opens the address again, if an outage kept it from opening. @type {(() => unknown) | null} */
  #reopen = null;
  #isHidden = false;

  /** @param {{ask: Ask, history: History, changed: () => void, retryMs?: number}} world */
  constructor({ ask, history, changed, retryMs = RETRY_MS }) {
    this.#ask = ask;
    this.#history = history;
    this.#changed = changed;
    this.#retryMs = retryMs;
    this.searches = new Searches(ask, (error) => (error ? this.#fail(error, "board") : this.#settle()));
  }

  get isBusy() {
    return this.#waiting > 0;
  }

  /** @type {(text: string, place?: Place) => void} */
  say(text, place = "board") {
    this.notice = text ? { text, place } : null;
    this.#changed();
  }

  /** A page out of sight analyses nothing. @param {boolean} isHidden */
  setHidden(isHidden) {
    this.#isHidden = isHidden;
    this.#settle();
  }

  /**
   * Opens the entry that the browser has come to, in place of all that is under way.
   * @param {string} address
   * @param {Game | null} stored The whole game, if this page wrote the entry.
   */
  async visit(address, stored = null) {
    this.#dropWaiting();
    this.#ownsEntry = false;
    const reopen = (this.#reopen = () => this.visit(address, stored));
    const { signal } = this.#epoch;
    await this.#transition(async (signal) => {
      const plan = stored ? { game: stored } : await this.#planAddress(address, signal);
      return { ...plan, entry: "warning" in plan && plan.warning ? "keep" : undefined };
    }, "board", true);
    if (signal.aborted || this.#reopen !== reopen) return;
    this.#reopen = null;
    // Even if the address is refused, the page needs some game to show.
    const warning = this.notice?.text;
    if (this.shown) return;
    this.#reopen = reopen;
    await this.#transition(async (signal) => ({ ...(await this.#planAddress("", signal)), entry: "keep", warning }));
  }

  /** Begins a game on the empty board. @param {Rules | null} rules By default, those in hand. */
  newGame(rules = null) {
    return this.#replace("rules", async ({ game, view }, signal) => {
      const opened = await this.#open(rules ?? { game: game.identity }, signal);
      // Against the computer, the person goes on moving first, or second.
      const finish = (/** @type {Game} */ next, /** @type {View} */ { game: { first } }) => {
        const second = first === "X" ? "O" : "X";
        return /** @type {Game} */ ({ ...next, you: game.you && (game.you === view.game.first ? first : second) });
      };
      return { game: games.begin(opened.game, game.you, game.level), finish };
    });
  }

  /** As `newGame`, unless the game in hand is of that kind. @param {Rules} rules */
  switchTo(rules) {
    return this.shown?.view.game.game === rules.game && !this.isBusy ? Promise.resolve(true) : this.newGame(rules);
  }

  /**
   * Opens a paste, or the board that was edited, as whichever game it is.
   * @param {Question} question
   * @param {boolean} isDraft
   */
  load(question, isDraft = false) {
    return this.#replace(isDraft ? "board" : "paste", async ({ game, view }, signal) => {
      const text = question.position?.trim() ?? "";
      if (!text) throw new Error("there is nothing to load: paste a diagram, a list of moves, a record or a link");
      const address = text.match(/#(v|game)=\S*$/);
      if (address) return this.#planAddress(address[0], signal);
      const opening = await this.#open(question, signal);
      const isShown = text === view.position && !question.to_move && games.isSame(opening.game.identity, game.identity);
      const left = { ...game, draft: null };
      if (isShown) return { game: left };
      /** @type {Plan["finish"]} */
      const finish = (next, { to_move, over }) => ({ ...next, you: game.you && !over ? to_move : null });
      return { ...this.#planRecord(game, question, opening), finish, left: isDraft ? left : undefined };
    });
  }

  /** Opens a file's first game, and lists any others. @param {Question} question */
  openFile(question) {
    return this.#replace("paste", async ({ game }, signal) => this.#planRecord(game, question, await this.#open(question, signal)));
  }

  /** Opens another game of the file. @param {number} number */
  openListed(number) {
    return this.#replace("paste", async ({ game }, signal) => {
      const { file } = this;
      if (!file) return null;
      const opening = await this.#open({ ...file.question, number }, signal);
      return { ...this.#planRecord(game, file.question, opening), file: { ...file, number } };
    });
  }

  /**
   * Changes the game in hand in a way that loses no move.
   * @param {(game: Game, view: View) => Game | null} change It sees the game as it is when its turn comes.
   */
  change(change) {
    return this.#transition(() => {
      const game = this.shown && change(this.shown.game, this.shown.view);
      return game && { game };
    });
  }

  /** Plays the person's move, if it is legal and theirs to make when its turn comes. @param {string} move */
  play(move) {
    return this.#transition(() => {
      if (!this.shown) return null;
      const { game, view } = this.shown;
      const isLegal = view.legal.some((legal) => legal.move === move);
      if (!isLegal || game.draft || game.puzzle?.attempt || games.isComputersTurn(game, view)) return null;
      if (game.puzzle) return { game: { ...game, puzzle: { ...game.puzzle, attempt: move } } };
      return { game: { ...games.played(game, move), isDue: true }, finish: games.concluded };
    });
  }

  /** Deletes the person's last move or, in analysis, the present one. */
  takeBack() {
    return this.#transition(() => {
      const number = this.shown && !this.shown.game.draft ? games.lastOwnMove(this.shown.game, this.shown.view) : 0;
      return this.shown && number ? { game: games.deleted(this.shown.game, number), entry: "push" } : null;
    });
  }

  /** Sets the move of this number as a puzzle. @param {number} number */
  tryAgain(number) {
    /** @type {Plan["finish"]} */
    const finish = (game, { position, to_move }) => ({ ...game, puzzle: { position, player: to_move, attempt: null } });
    return this.#transition(() => this.shown && { game: { ...games.atDepth(this.shown.game, number - 1), you: null }, finish });
  }

  /** Searches again wherever a search has ended without a full answer. */
  searchAgain() {
    this.searches.forgetEnded();
    this.notice = null;
    this.#settle();
  }

  /** The game as SGF, with the mistakes found so far as comments; null if it cannot be had. */
  async sgf() {
    if (!this.shown) return null;
    const { game } = this.shown;
    const mistakes = this.searches.along(game).flatMap(({ mistake }, depth) =>
      mistake ? { moves: game.line.slice(0, depth), text: [mistake.text, ...mistake.why].join("\n") } : [],
    );
    const { variations, players, result } = game;
    const question = { ...games.questionOf(game, []), variations, players, result, comments: [...games.commentsOf(game), ...mistakes] };
    try {
      return /** @type {string} */ ((await answer(this.#ask, "sgf", question, new AbortController().signal)).sgf);
    } catch (error) {
      this.#fail(error, "paste");
      return null;
    }
  }

  /** @type {(question: Question, signal: AbortSignal) => Promise<Opening>} */
  #open(question, signal) {
    return answer(this.#ask, "open", question, signal);
  }

  /** @type {(before: Game, question: Question, opening: Opening) => Plan} */
  #planRecord({ level }, question, { game, list, number }) {
    return { game: games.begin(game, null, level), warning: game.warning, file: list.length > 1 ? { question, list, number } : null };
  }

  /** @type {(address: string, signal: AbortSignal) => Promise<Plan>} */
  async #planAddress(address, signal) {
    const { rules, start, variations, moves, you, level } = fromAddress(address);
    const { game } = await this.#open({ ...rules, position: start, variations }, signal);
    const begun = games.begin(game, you, level ?? this.shown?.game.level ?? USUAL_LEVEL);
    return { game: moves ? games.at(begun, moves) : begun, finish: games.concluded, warning: game.warning };
  }

  /**
   * A transition to another game. The one in hand stays in the history, unless they are the same.
   * @param {Place} place
   * @param {(shown: Shown, signal: AbortSignal) => Promise<Plan | null>} plan
   */
  #replace(place, plan) {
    return this.#transition(async (signal) => {
      const { shown } = this;
      const next = shown && (await plan(shown, signal));
      if (!shown || !next) return null;
      const losesDraft = Boolean(shown.game.draft) && !next.left && !games.isSame({ ...shown.game, draft: null }, next.game);
      if (losesDraft || !games.isSameRecord(shown.game, next.game)) return { file: this.file && { ...this.file, number: 0 }, ...next, entry: "push" };
      return { ...next, game: { ...next.game, endings: shown.game.endings, deletions: shown.game.deletions } };
    }, place);
  }

  /**
   * @param {Change} change
   * @param {Place} place
   * @param {boolean} isVisit Whether the change is to the game of the history's present entry.
   * @returns {Promise<boolean>} Whether it happened.
   */
  #transition(change, place = "board", isVisit = false) {
    const { signal } = this.#epoch;
    const attempt = async () => {
      signal.throwIfAborted();
      const plan = await change(signal);
      if (!plan) return false;
      const question = games.questionOf(plan.game);
      const isKnown = this.shown && games.isSame(question, games.questionOf(this.shown.game));
      const view = isKnown ? this.shown?.view : await answer(this.#ask, "position", { ...question, any_board: true }, signal);
      signal.throwIfAborted();
      this.#commit(plan, view, place, isVisit);
      return true;
    };
    this.#waiting += 1;
    this.#changed();
    const done = this.#queue
      .then(attempt)
      .catch((error) => {
        if (!signal.aborted) this.#fail(error, place);
        return false;
      })
      .finally(() => {
        if (!signal.aborted) this.#waiting -= 1;
        this.#settle();
      });
    this.#queue = done;
    return done;
  }

  /** @type {(plan: Plan, view: View, place: Place, isVisit: boolean) => void} */
  #commit({ game, entry, left, finish, warning, file = this.file }, view, place, isVisit) {
    // The game that is left gets an entry of its own, should the browser have moved away from it.
    if (entry === "push" && this.shown) this.#history[this.#ownsEntry ? "replace" : "push"]({ ...this.shown, game: left ?? this.shown.game });
    this.shown = { game: finish?.(game, view) ?? game, view };
    this.notice = warning ? { text: warning, place } : null;
    this.file = isVisit && file ? { ...file, number: 0 } : file;
    this.#reopen = null;
    if (entry === "keep") return;
    if (entry === "push" || !(this.#ownsEntry || isVisit)) this.#history.push(this.shown);
    else this.#history.replace(this.shown);
    this.#ownsEntry = true;
  }

  #dropWaiting() {
    this.#epoch.abort();
    this.#epoch = new AbortController();
    this.#queue = Promise.resolve();
    this.#waiting = 0;
  }

  /** Starts and stops searches to suit the state, and plays the computer's move once it is found. */
  #settle() {
    if (this.shown) {
      this.searches.follow(this.shown, { isCutOff: Boolean(this.outage), isHidden: this.#isHidden, isBusy: this.isBusy });
      const move = this.isBusy ? null : this.searches.takeReply();
      const { game } = this.shown;
      if (move) this.#transition(() => ({ game: games.played(game, move), finish: games.concluded }));
    }
    this.#changed();
  }

  /** @type {(error: unknown, place: Place) => void} */
  #fail(error, place) {
    const text = error instanceof Error ? error.message : String(error);
    if (error instanceof Outage) {
      if (!this.outage) this.#awaitRecovery();
      this.outage = text;
      // They were meant to follow what has just not happened.
      this.#dropWaiting();
    } else {
      this.notice = { text, place };
    }
    this.#settle();
  }

  async #awaitRecovery() {
    for (let isDown = true; isDown; ) {
      await new Promise((resolve) => setTimeout(resolve, this.#retryMs));
      const asked = answer(this.#ask, "position", { game: "tictactoe" }, new AbortController().signal);
      isDown = await asked.then(() => false, (error) => error instanceof Outage);
    }
    this.outage = "";
    if (this.#reopen && !this.isBusy) this.#reopen();
    this.#settle();
  }
}
