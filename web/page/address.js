// Writes the game as the page's address. The library reads it, and docs/reference/page.md gives the format.

import { choicesAlong, endingOf } from "./game.js";
import { grow, steps, write } from "./tree.js";

const VERSION = 2;

/** @param {Pick<import("./session.js").Shown, "game" | "view">} shown */
export function toAddress({ game, view }) {
  const root = grow(game.variations);
  const step = root.afterAll(game.line.slice(0, game.depth));
  // A finished game is told as it was played.
  const you = game.you && view.over ? endingOf(game) : game.you;
  const fields = {
    v: VERSION,
    ...game.identity,
    position: game.start,
    opening: game.opening ?? undefined,
    choices: choicesAlong(game, game.line).map((choice) => choice.join(":")).join(),
    moves: write(root),
    at: step === root.afterAll(game.variations[0] ?? []) ? undefined : steps(root).indexOf(step),
    you: you ?? undefined,
    level: you ? game.level : undefined,
  };
  const readable = (/** @type {unknown} */ value) =>
    encodeURIComponent(typeof value === "string" ? value : JSON.stringify(value))
      .replace(/%(2C|2F|3A|5B|5D)/g, decodeURIComponent);
  const pairs = Object.entries(fields).flatMap(([name, value]) =>
    value === undefined || value === "" ? [] : [`${name}=${readable(value)}`],
  );
  return `#${pairs.join("&")}`;
}
