// The game in hand, as plain data that is never changed: each function here gives another game.

import { grow } from "./tree.js";

/**
 * @import { Comment, Identity, Opened, Player, View } from "./api.js"
 *
 * @typedef {object} Puzzle A mistake that is being tried again, in the position before it.
 * @property {string} position
 * @property {Player} player
 * @property {string | null} attempt It is shown, but does not join the variations.
 *
 * @typedef {object} Game
 * @property {Identity} identity
 * @property {string} start A diagram, or nothing for the empty board.
 * @property {string[][]} variations Every whole line of legal moves, the main one first.
 * @property {string[]} line The one of them that going forward follows.
 * @property {number} depth How many of its moves are on the board.
 * @property {Comment[]} comments
 * @property {[string | null, string | null]} players
 * @property {string | null} result
 * @property {Player | null} you The person's side in a game against the computer.
 * @property {string} level
 * @property {Record<string, Player>} endings That side, by the moves of each such game that has ended.
 * @property {{variations: string[][], moves: string[], count: number}[]} deletions The game before each.
 * @property {boolean} isDue Whether the computer should answer even a move that it has answered.
 * @property {boolean} wantsHint
 * @property {Puzzle | null} puzzle
 * @property {(Player | null)[] | null} draft The markers on a board that is being edited.
 */

/** The most deletions that can be undone. Back still restores earlier ones. */
const MAX_DELETIONS = 20;

/** @type {(line: readonly string[], moves: readonly string[]) => boolean} */
const begins = (line, moves) => moves.every((move, index) => line[index] === move);

/** Whether two values of plain data are the same. @type {(a: unknown, b: unknown) => boolean} */
export const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/**
 * A game that has just been read, shown at the end of its main line.
 * @param {Opened} opened
 * @param {Player | null} you
 * @param {string} level
 * @returns {Game}
 */
export function begin({ identity, start, variations: lines, comments, players, result }, you, level) {
  const variations = grow(lines).variations;
  const line = variations[0] ?? [];
  const record = { identity, start, variations, line, depth: line.length, comments, players, result };
  return { ...record, you, level, endings: {}, deletions: [], isDue: false, wantsHint: false, puzzle: null, draft: null };
}

/** The moves on the board. @param {Game} game */
export const movesOf = ({ line, depth, puzzle }) => [...line.slice(0, depth), ...(puzzle?.attempt ? [puzzle.attempt] : [])];

/** The question that names the position after `moves`. @param {Game} game */
export const questionOf = (game, moves = movesOf(game)) => ({ game: game.identity, position: game.start, moves });

/** Whether two games hold the same moves from the same start. @type {(a: Game, b: Game) => boolean} */
export const isSameRecord = (a, b) =>
  isSame([a.identity, a.start, a.variations, a.comments, a.players], [b.identity, b.start, b.variations, b.comments, b.players]);

/** @param {Game} game */
export const isOnMainLine = (game) => begins(game.variations[0] ?? [], game.line.slice(0, game.depth));

/** @type {(game: Game, view: View) => boolean} */
export const isComputersTurn = ({ you }, view) => you !== null && !view.over && view.to_move !== you;

/** In an earlier position the computer waits to be asked. @type {(game: Game, view: View) => boolean} */
export const awaitsComputer = (game, view) =>
  isComputersTurn(game, view) && !game.draft && (game.isDue || game.depth === game.line.length);

/** Values would spoil a puzzle or a game against the computer. @type {(game: Game, view: View) => boolean} */
export const showsValues = ({ draft, puzzle, you }, view) => !draft && !puzzle && !view.unplayable && (you === null || view.over);

/** The person's side in the game that ended here, if it was against the computer. @param {Game} game */
export const endingOf = (game) => /** @type {Player | undefined} */ (game.endings[movesOf(game).join()]);

/** Who made the move that has this number. @type {(game: Game, view: View, number: number) => Player} */
export const moverOf = (game, view, number) =>
  (view.to_move === "X") === ((number - movesOf(game).length) % 2 !== 0) ? "X" : "O";

/**
 * The game shown after `moves`, or after as many of them as it has.
 * @param {Game} game
 * @param {readonly string[]} moves
 * @returns {Game}
 */
export function at(game, moves) {
  const isKept = game.variations.some((line) => isSame(line, game.line));
  const lines = [...(isKept ? [game.line] : []), ...game.variations, []];
  const line = lines.find((line) => begins(line, moves));
  if (!line) return at(game, moves.slice(0, -1));
  return { ...game, line, depth: moves.length, isDue: false, wantsHint: false, puzzle: null, draft: null };
}

/** @type {(game: Game, depth: number) => Game} */
export const atDepth = (game, depth) => at(game, game.line.slice(0, Math.max(0, depth)));

/** @type {(game: Game, lines: string[][], moves: string[]) => Game} */
function regrown(game, lines, moves) {
  const variations = grow(lines).variations;
  return at({ ...game, variations }, moves);
}

/** @type {(game: Game, move: string) => Game} */
export function played(game, move) {
  const moves = [...movesOf(game), move];
  return regrown(game, [...game.variations, moves], moves);
}

/** Notes who the person was, if the game against the computer is over. @type {(game: Game, view: View) => Game} */
export const concluded = (game, view) =>
  view.over && game.you ? { ...game, endings: { ...game.endings, [movesOf(game).join()]: game.you } } : game;

/** @param {Game} game */
export const promoted = (game) => regrown(game, [game.line, ...game.variations], movesOf(game));

/** The game at the next of the moves that were tried in place of the present one. @param {Game} game */
export function nextVariation(game) {
  const step = grow(game.variations).afterAll(game.line.slice(0, game.depth));
  const siblings = step.parent?.children ?? [step];
  return at(game, siblings[(siblings.indexOf(step) + 1) % siblings.length].moves);
}

/** The game without the move of this number and all that follows it. @type {(game: Game, number: number) => Game} */
export function deleted(game, number) {
  const [moves, before] = [game.line.slice(0, number), game.line.slice(0, number - 1)];
  const lost = game.variations.filter((line) => begins(line, moves));
  const left = game.variations.map((line) => (begins(line, moves) ? before : line));
  const count = new Set(lost.flatMap((line) => line.slice(number - 1).map((_, i) => line.slice(0, number + i).join()))).size;
  const deletion = { variations: game.variations, moves: game.line.slice(0, game.depth), count };
  return regrown({ ...game, deletions: [...game.deletions, deletion].slice(-MAX_DELETIONS) }, left, before);
}

/** Brings back the moves last deleted, and keeps those made since. @param {Game} game */
export function restored(game) {
  const last = game.deletions.at(-1);
  if (!last) return game;
  return regrown({ ...game, deletions: game.deletions.slice(0, -1) }, [...last.variations, ...game.variations], last.moves);
}

/** The number of the move that taking back deletes, or 0: the person's last, or the present one. @type {(game: Game, view: View) => number} */
export function lastOwnMove(game, view) {
  const isOwn = game.you === null || moverOf(game, view, game.depth) === game.you;
  return game.puzzle ? 0 : Math.max(0, isOwn ? game.depth : game.depth - 1);
}

/** The comments on moves that the game still has. @param {Game} game */
export const commentsOf = (game) => game.comments.filter(({ moves }) => [[], ...game.variations].some((line) => begins(line, moves)));
