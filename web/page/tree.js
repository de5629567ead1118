// The moves of a game, with their variations.

/** @import { Mistake, Verdict } from "./api.js" */

/** No game has more moves than this. */
const MAX_MOVES = 1024;

/** A position, known by the move that led to it. */
export class Step {
  depth = 0;
  /** Whether the server has accepted the moves up to here. */
  isChecked = false;
  /** The moves tried from here. The first is the main line. @type {Step[]} */
  children = [];
  /** The child last visited. @type {Step | null} */
  favourite = null;
  /** @type {Verdict | null} */
  verdict = null;
  /** X's expected result from 0 to 1, where nothing is proved. @type {number | null} */
  estimate = null;
  /** @type {Mistake | null} */
  mistake = null;

  /**
   * @param {Step | null} parent
   * @param {string} move
   */
  constructor(parent = null, move = "") {
    this.parent = parent;
    this.move = move;
    if (parent) this.depth = parent.depth + 1;
  }

  /** The step after `move`, which is added if it is new. @param {string} move */
  after(move) {
    const known = this.children.find((child) => child.move === move);
    if (known) return known;
    const child = new Step(this, move);
    this.children.push(child);
    return child;
  }

  /** The steps from the start to this one, both included. */
  get path() {
    const steps = [];
    for (let /** @type {Step | null} */ step = this; step; step = step.parent) steps.push(step);
    return steps.reverse();
  }

  get moves() {
    return this.path.slice(1).map((step) => step.move);
  }

  /** Where going forward leads. @returns {Step | null} */
  get next() {
    return this.favourite ?? this.children[0] ?? null;
  }

  /** The end of the line through this step. @returns {Step} */
  get end() {
    return this.next?.end ?? this;
  }

  get isOnMainLine() {
    return this.path.every((step) => !step.parent || step.parent.children[0] === step);
  }

  /** Makes going forward from the start lead here. */
  visit() {
    for (const step of this.path) if (step.parent) step.parent.favourite = step;
  }

  promote() {
    for (const step of this.path) {
      step.parent?.children.sort((a, b) => Number(b === step) - Number(a === step));
    }
  }

  remove() {
    if (!this.parent) return;
    this.parent.children = this.parent.children.filter((child) => child !== this);
    this.parent.favourite = null;
  }
}

/**
 * The moves after `root` in the order written: each variation follows the move that it replaces.
 * @param {Step} root
 * @returns {Generator<Step | "(" | ")">}
 */
export function* written(root) {
  for (let step = root; step.children.length > 0; step = step.children[0]) {
    yield step.children[0];
    for (const other of step.children.slice(1)) {
      yield "(";
      yield other;
      yield* written(other);
      yield ")";
    }
  }
}

/** The moves as text, such as `4,4(3,5),5`. @param {Step} root */
export function write(root) {
  const words = [...written(root)].map((item) => (item instanceof Step ? item.move : item));
  return words.join(",").replaceAll(",(,", "(").replaceAll(",)", ")");
}

/**
 * Reads what `write` wrote. Whether the moves are legal is for the server to say.
 * @param {string} text
 * @returns {Step[]} The start, then each move in the order written.
 */
export function read(text) {
  const steps = [new Step()];
  const open = [];
  let step = steps[0];
  for (const word of text.match(/[()]|[^(),\s]+/g) ?? []) {
    if (word === "(") {
      open.push(step);
      step = step.parent ?? step;
    } else if (word === ")") {
      step = open.pop() ?? step;
    } else if (step.depth < MAX_MOVES) {
      step = step.after(word.toLowerCase());
      steps.push(step);
    }
  }
  return steps;
}
