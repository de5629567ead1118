// The game in the page's address. docs/playing.md gives the format, which later releases must read.

import { Step, read, write, written } from "./tree.js";

/**
 * @import { Player, Rules } from "./api.js"
 *
 * @typedef {object} Saved
 * @property {Rules} rules
 * @property {string} start A diagram, or nothing for the empty board.
 * @property {Step} step
 * @property {Player | null} you The person's side in a game against the computer.
 * @property {string} level
 */

const VERSION = 1;

/** @param {Saved} saved */
export function toAddress({ rules, start, step, you, level }) {
  const root = step.path[0];
  const steps = [root, ...[...written(root)].filter((item) => item instanceof Step)];
  const fields = {
    v: VERSION,
    ...rules,
    maker_breaker: rules.maker_breaker ? 1 : undefined,
    position: start,
    moves: write(root),
    at: step.isOnMainLine && !step.next ? undefined : steps.indexOf(step),
    you: you ?? undefined,
    level: you ? level : undefined,
  };
  const readable = (/** @type {string | number} */ value) =>
    encodeURIComponent(value).replaceAll("%2C", ",").replaceAll("%2F", "/");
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
  if (!/^\d*$/.test(text("k") ?? "")) throw new Error(`k is "${text("k")}", not a whole number`);
  const steps = read(text("moves") ?? "");
  const you = text("you")?.toUpperCase();
  return {
    rules: {
      game: text("game") ?? "connect4",
      size: text("size"),
      k: text("k") ? Number(text("k")) : undefined,
      first: text("first"),
      maker_breaker: text("maker_breaker") === "1",
      lines: text("lines"),
    },
    start: text("position") ?? "",
    step: steps[Number(text("at"))] ?? steps[0].end,
    you: you === "X" || you === "O" ? you : null,
    level: text("level") ?? "strong",
  };
}
