// A game of a file, as the library outlines it. It never changes: the game in hand holds the lines that were
// looked at, added or deleted, and on saving the library applies those to the file's own game.

/**
 * @import { Listed, Opened, Outline, Question } from "./api.js"
 * @import { Game } from "./game.js"
 *
 * @typedef {object} OpenFile
 * @property {string} key Under which the history keeps the question.
 * @property {Question} question The file or the paste, and how it is read.
 * @property {Listed[]} list
 * @property {Map<number, Game>} games Each game as it was left.
 */

export class GameRecord {
  #outline;
  #firstChild;
  #nextSibling;
  /** How many moves each step and those after it make. */
  #sizes;

  /**
   * @param {OpenFile} file
   * @param {Opened} opened
   * @param {Outline} outline
   */
  constructor(file, { players, result }, outline) {
    this.file = file;
    this.players = players;
    this.result = result;
    this.about = outline.about;
    this.assumption = outline.assumption;
    this.isPuzzle = outline.is_puzzle;
    this.#outline = outline;
    const { parents } = outline;
    this.#firstChild = new Int32Array(parents.length);
    this.#nextSibling = new Int32Array(parents.length);
    this.#sizes = new Int32Array(parents.length).fill(1);
    for (let step = parents.length - 1; step > 0; step--) {
      this.#nextSibling[step] = this.#firstChild[parents[step]];
      this.#firstChild[parents[step]] = step;
      this.#sizes[parents[step]] += this.#sizes[step];
    }
  }

  /**
   * What the record has after `moves`, less what the game has deleted.
   * @param {Game} game
   * @param {readonly string[]} moves
   */
  after({ deleted }, moves) {
    const { names, steps, comments, labels } = this.#outline;
    const isKept = (/** @type {readonly string[]} */ line) => !deleted.some((cut) => cut.every((move, index) => line[index] === move));
    const nameOf = (/** @type {number} */ step) => names[steps[step]];
    let here = isKept(moves) ? 0 : -1;
    for (const move of moves) here = this.#children(here).find((step) => nameOf(step) === move) ?? -1;
    return {
      next: this.#children(here).map(nameOf).filter((move) => isKept([...moves, move])),
      size: this.#sizes[here] ?? 0,
      comment: rowsOf(comments, here)[0]?.[1] ?? "",
      labels: new Map(rowsOf(labels, here).map(([, cell, text]) => [cell, text])),
    };
  }

  /** `moves`, and the main line of the record from there. @type {(game: Game, moves: string[]) => string[]} */
  continued(game, moves) {
    const [move] = this.after(game, moves).next;
    return move ? this.continued(game, [...moves, move]) : moves;
  }

  /** How many of the first `moves` are of the record's set opening. @param {readonly string[]} moves */
  presetOf(moves) {
    const { names, steps, preset } = this.#outline;
    let count = 0;
    for (let step = this.#firstChild[0]; count < preset && names[steps[step]] === moves[count]; step = this.#firstChild[step]) count++;
    return count;
  }

  /** @param {number} step */
  #children(step) {
    const children = [];
    for (let child = this.#firstChild[step]; child > 0; child = this.#nextSibling[child]) children.push(child);
    return children;
  }
}

/**
 * The rows of one step, from those that are sorted by their steps.
 * @template {[number, ...unknown[]]} Row
 * @param {Row[]} rows
 * @param {number} step
 */
function rowsOf(rows, step) {
  const firstFrom = (/** @type {number} */ step) => {
    let [low, high] = [0, rows.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      [low, high] = rows[middle][0] < step ? [middle + 1, high] : [low, middle];
    }
    return low;
  };
  return rows.slice(firstFrom(step), firstFrom(step + 1));
}
