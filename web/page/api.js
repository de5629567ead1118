// The library's questions and answers, which docs/reference/web-api.md describes.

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
 * @typedef {object} Details
 * @property {string} [position]
 * @property {string} [to_move]
 * @property {string[]} [moves]
 * @property {string} [opening]
 * @property {Choices} [choices]
 * @property {number} [preset]
 * @property {string[]} [only]
 * @property {string} [collection]
 * @property {string[][]} [variations]
 * @property {string[][]} [deleted]
 * @property {Comment[]} [comments]
 * @property {boolean} [any_board]
 * @property {string} [file]
 * @property {string} [name]
 * @property {number} [number]
 * @property {string} [encoding]
 * @property {string} [record_rule]
 * @property {number} [seconds]
 * @property {string} [level]
 * @property {number} [seed]
 *
 * @typedef {(Rules | {game: Identity}) & Details} Question
 * @typedef {"position" | "open" | "sgf" | "renlib" | "collection" | "explore" | "values" | "move" | "analysis" | "advice" | "review"} Route
 *
 * @callback Ask Gives each answer as it improves. It fails with a `Refusal`, an `Outage` or another error.
 * @param {Route} route
 * @param {Question} question
 * @param {AbortSignal} signal Aborting cancels the search.
 * @returns {AsyncIterable<any>}
 */

/**
 * @typedef {{moves: string[], text: string}} Comment
 * @typedef {[string | null, string | null]} Names
 * @typedef {[number, string][]} Choices An opening's, each after so many moves.
 *
 * @typedef {object} Outline Every step of a record. Step 0 is the start.
 * @property {string[]} names
 * @property {number[]} steps The index of each one's name.
 * @property {number[]} parents
 * @property {[number, string][]} comments
 * @property {[number, number, string][]} labels
 * @property {string} about
 * @property {string | null} assumption
 * @property {boolean} is_puzzle
 * @property {number} preset
 *
 * @typedef {object} Opened
 * @property {Identity} identity
 * @property {string} start
 * @property {string[][]} variations
 * @property {Names} players
 * @property {string | null} result
 * @property {string | null} opening
 * @property {Choices} choices
 * @property {string | null} warning
 * @property {Outline} [outline]
 * @property {{moves: string[], you: Player | null, level: string | null}} [link]
 *
 * @typedef {{number: number, error?: string, players?: Names, result?: string | null, moves?: number}} Listed
 * @typedef {{number: number, game: Opened, list: Listed[]}} Opening
 *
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
 * @property {[string, string]} sides
 * @property {string} rule
 * @property {string[]} rules
 *
 * @typedef {object} OpeningView How an opening stands. With only a name, it has no more than that.
 * @property {string | null} name
 * @property {string | null} rule
 * @property {string} [stage]
 * @property {"first" | "second"} [black]
 * @property {string} [text]
 * @property {{seat: "first" | "second", action: string}[]} [turns]
 * @property {{action: string, text: string}[]} [options]
 * @property {{action: string, cell: number}[]} [points]
 * @property {string[]} [offers]
 * @property {{actions: string[], text: string}} [advice]
 * @property {{text: string}[]} [judgements]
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
 * @property {Player} actor
 * @property {OpeningView | null} opening
 * @property {boolean} over
 * @property {Player | null} winner
 * @property {string} status
 * @property {Move[]} legal
 * @property {Line[]} wins
 * @property {(Line & {cell: number})[]} threats
 * @property {(Move & {text: string, lines: number[][]})[]} forbidden
 * @property {string} [unplayable]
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
 * @typedef {Verdict & {move: string, proved: boolean, estimate: number | null}} Value
 * @typedef {Verdict & {proved: boolean, pv: string[], how: string | null}} Variation
 *
 * @typedef {object} Mistake
 * @property {number} number
 * @property {"blunder" | "mistake" | "missed_block" | "inaccuracy" | "slip"} fault
 * @property {boolean} proved
 * @property {string} text
 * @property {number[]} [threat]
 * @property {Variation | null} punishment
 * @property {Variation | null} missed
 * @property {string[]} why
 *
 * @typedef {Verdict & {to_move: Player, estimate?: number}} Standing
 *
 * @typedef {object} Review
 * @property {string} summary
 * @property {number} preset
 * @property {Record<Player, number | null>} accuracy
 * @property {Standing[]} positions
 * @property {Mistake[]} mistakes
 * @property {Mistake[]} lapses
 * @property {OpeningView} [opening]
 * @property {boolean} done
 *
 * @typedef {Choice & Variation & {estimate: number, depth: number | null}} Advice
 */

/** The library's answer that a game, a position or a move is not one. */
export class Refusal extends Error {}

/** No answer could be had. The same question may get one later. */
export class Outage extends Error {}

/** The last answer to a question. @type {(ask: Ask, route: Route, question: Question, signal: AbortSignal) => Promise<any>} */
export async function answer(ask, route, question, signal) {
  let last;
  for await (last of ask(route, question, signal)) signal.throwIfAborted();
  return last;
}
