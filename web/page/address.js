// The game in the page's address. docs/playing.md gives the format, which later releases must read.

import { endingOf } from "./game.js";
import { grow, read, steps, write } from "./tree.js";

/**
 * @import { Identity, Player, Rules } from "./api.js"
 * @import { Shown } from "./session.js"
 *
 * @typedef {object} Saved
 * @property {Rules | {game: Identity}} rules
 * @property {string} start A diagram, or nothing for the empty board.
 * @property {string[][]} variations
 * @property {string[] | undefined} moves Those on the board, unless that is the main line.
 * @property {Player | null} you The person's side in a game against the computer.
 * @property {string | undefined} level
 */

const LEVELS = ["beginner", "casual", "strong", "perfect"];
const VERSION = 2;
/** The fields that are not part of the game's identity. */
const STATE = ["v", "position", "moves", "at", "you", "level"];

/** @param {Shown} shown */
export function toAddress({ game, view }) {
  const root = grow(game.variations);
  const step = root.afterAll(game.line.slice(0, game.depth));
  // A finished game is told as it was played.
  const you = game.you && view.over ? endingOf(game) : game.you;
  const fields = {
    v: VERSION,
    ...game.identity,
    position: game.start,
    moves: write(root),
    at: step === root.afterAll(game.variations[0] ?? []) ? undefined : steps(root).indexOf(step),
    you: you ?? undefined,
    level: you ? game.level : undefined,
  };
  const readable = (/** @type {unknown} */ value) =>
    encodeURIComponent(typeof value === "string" ? value : JSON.stringify(value))
      .replace(/%(2C|2F|5B|5D)/g, decodeURIComponent);
  const pairs = Object.entries(fields).flatMap(([name, value]) =>
    value === undefined || value === "" ? [] : [`${name}=${readable(value)}`],
  );
  return `#${pairs.join("&")}`;
}

/**
 * @param {string} hash
 * @returns {Saved}
 */
export function fromAddress(hash) {
  const fields = new URLSearchParams(hash.slice(1));
  const text = (/** @type {string} */ name) => fields.get(name) || undefined;
  if (Number(text("v")) > VERSION) throw new Error("this address needs a later release of inarow");
  const found = read(text("moves") ?? "");
  const you = text("you")?.toUpperCase();
  return {
    rules: Number(text("v")) === VERSION ? { game: identity(fields) } : settings(text),
    start: text("position") ?? "",
    variations: found[0].variations,
    moves: found[Number(text("at"))]?.moves,
    you: you === "X" || you === "O" ? you : null,
    level: LEVELS.find((level) => level === text("level")?.toLowerCase()),
  };
}

/**
 * The game of version 2. Only the library knows its fields, and it refuses those that it does not.
 * @param {URLSearchParams} fields
 * @returns {Identity}
 */
function identity(fields) {
  const value = (/** @type {string} */ text) => (/^(\d+|true|false|\[.*)$/.test(text) ? JSON.parse(text) : text);
  const own = [...fields].filter(([name]) => !STATE.includes(name));
  return Object.fromEntries(own.map(([name, text]) => [name, value(text)]));
}

/**
 * The game of version 1, which is given as the command's flags give it.
 * @param {(name: string) => string | undefined} text
 * @returns {Rules}
 */
function settings(text) {
  if (!/^\d*$/.test(text("k") ?? "")) throw new Error(`k is "${text("k")}", not a whole number`);
  return {
    game: text("game") ?? "connect4",
    size: text("size"),
    k: text("k") ? Number(text("k")) : undefined,
    first: text("first"),
    maker_breaker: text("maker_breaker") === "1",
    lines: text("lines"),
    rule: text("rule"),
  };
}
