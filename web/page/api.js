// The server's JSON API, which docs/web-api.md describes.

/**
 * @typedef {"X" | "O"} Player
 *
 * @typedef {object} Rules
 * @property {string} game
 * @property {string} [size]
 * @property {number} [k]
 * @property {string} [first]
 * @property {boolean} [maker_breaker]
 * @property {string} [lines]
 * @property {string} [rule]
 *
 * @typedef {Record<string, unknown> & {lines?: number[][]}} Identity
 *
 * @typedef {(Rules | {game: Identity}) & {position?: string, moves?: string[], seconds?: number, level?: string}} Question
 * @typedef {{move: string, cell: number}} Move
 * @typedef {{player: Player, cells: number[]}} Line
 *
 * @typedef {object} Game
 * @property {string} game
 * @property {number} width
 * @property {number} height
 * @property {number} k
 * @property {Player} first
 * @property {boolean} maker_breaker
 * @property {boolean} grid
 * @property {boolean} gravity
 * @property {string} rule
 * @property {string[]} rules
 *
 * @typedef {object} View
 * @property {Game} game
 * @property {Identity} identity
 * @property {string} start
 * @property {number} start_ply
 * @property {Move[]} played
 * @property {string} position
 * @property {(Player | null)[]} cells
 * @property {string[]} cell_names
 * @property {Player} to_move
 * @property {boolean} over
 * @property {Player | null} winner
 * @property {string} status
 * @property {Move[]} legal
 * @property {Line[]} wins
 * @property {(Line & {cell: number})[]} threats
 * @property {(Move & {text: string})[]} forbidden
 *
 * @typedef {object} Verdict
 * @property {"win" | "draw" | "loss" | "unknown"} value
 * @property {number | null} plies
 * @property {number} [plies_at_most]
 * @property {Player | null} winner
 * @property {string} text
 *
 * @typedef {Move & Verdict} Rating
 * @typedef {Rating & {proved: boolean}} Choice
 * @typedef {Verdict & {best: Choice | null, moves: Rating[], complete: boolean, done: boolean}} Ratings
 * @typedef {{number: number, fault: "blunder" | "slip" | "doubtful" | "lapse", text: string, why: string[]}} Mistake
 * @typedef {Omit<Mistake, "fault">} Lapse
 * @typedef {Verdict & {to_move: Player, estimate?: number}} Standing
 * @typedef {{positions: Standing[], mistakes: Mistake[], lapses: Lapse[], complete: boolean, done: boolean}} Review
 * @typedef {Choice & {estimate: number, pv: string[], idea: {text: string} | null}} Advice
 */

/** The server's answer that a game, a position or a move is not one. */
export class Refusal extends Error {}

/**
 * @param {string} route
 * @param {Question} question
 * @param {AbortSignal} signal Aborting the request cancels its search.
 */
async function post(route, question, signal) {
  const headers = { "content-type": "application/json" };
  const request = { method: "POST", headers, body: JSON.stringify(question), signal };
  const response = await fetch(`api/${route}`, request).catch(() => {
    throw new Error("the server does not answer. Is inarow serve still running?");
  });
  if (response.ok) return response;
  const { error } = await response.json();
  throw response.status === 422 ? new Refusal(error) : new Error(error);
}

/**
 * Each line of an answer that improves as it is sent.
 * @param {Promise<Response>} response
 */
async function* lines(response) {
  const reader = (await response).body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    const parts = (rest + chunk.value).split("\n");
    rest = parts.pop() ?? "";
    for (const line of parts.map((part) => JSON.parse(part))) {
      if (line.error) throw new Error(line.error);
      yield line;
    }
  }
}

/** @type {(question: Question, signal: AbortSignal) => Promise<View>} */
export const position = async (question, signal) => (await post("position", question, signal)).json();

/** @type {(question: Question, signal: AbortSignal) => Promise<Choice>} */
export const move = async (question, signal) => (await post("move", question, signal)).json();

/** @type {(question: Question, signal: AbortSignal) => AsyncGenerator<Ratings>} */
export const analysis = (question, signal) => lines(post("analysis", question, signal));

/** @type {(question: Question, signal: AbortSignal) => AsyncGenerator<Review>} */
export const review = (question, signal) => lines(post("review", question, signal));

/** @type {(question: Question, signal: AbortSignal) => AsyncGenerator<{moves: Advice[]}>} */
export const advice = (question, signal) => lines(post("advice", question, signal));

/** A place for one request at a time: starting another cancels the one before. */
export class Slot {
  /** @type {AbortController | null} */
  #running = null;
  #onEnd;

  /** @param {(error: Error | null) => void} onEnd Hears of the end of work that was not cancelled. */
  constructor(onEnd) {
    this.#onEnd = onEnd;
  }

  get isBusy() {
    return this.#running !== null;
  }

  cancel() {
    this.#running?.abort();
    this.#running = null;
  }

  /** @param {(signal: AbortSignal) => Promise<void>} work */
  async run(work) {
    this.cancel();
    const controller = (this.#running = new AbortController());
    const error = await work(controller.signal).then(() => null, (/** @type {Error} */ e) => e);
    if (this.#running !== controller) return;
    this.#running = null;
    this.#onEnd(error);
  }
}
