// The address of a game is stored by users, so every version of it must go on opening.

import assert from "node:assert/strict";
import { test } from "node:test";

import { fromAddress, toAddress } from "../page/address.js";
import { at, begin } from "../page/game.js";
import { Step, read, write } from "../page/tree.js";

const VERSION_1 =
  "#v=1&game=tictactoe&size=4x3&k=3&first=X&maker_breaker=1&position=X.../..../...O" +
  "&moves=b2,b3(a1,c3(c2))(c1),c2&at=5&you=O&level=casual";

const VERSION_2 =
  "#v=2&kind=gomoku&width=6&height=2&k=5&first=X&maker_breaker=false&rule=renju" +
  "&position=X...../......&moves=b2,b1(a1)&at=3&you=O&level=casual";

test("an address of version 1 is read", () => {
  const saved = fromAddress(VERSION_1);
  const rules = { game: "tictactoe", size: "4x3", k: 3, first: "X", maker_breaker: true };
  assert.deepEqual(saved.rules, { ...rules, lines: undefined, rule: undefined });
  assert.deepEqual([saved.start, saved.you, saved.level], ["X.../..../...O", "O", "casual"]);
  assert.deepEqual(saved.moves, ["b2", "a1", "c2"]);
});

test("an address of version 2 holds the game's identity, and is written back the same", () => {
  const saved = fromAddress(VERSION_2);
  const identity = { kind: "gomoku", width: 6, height: 2, k: 5, first: "X", maker_breaker: false, rule: "renju" };
  assert.deepEqual([saved.rules, saved.moves], [{ game: identity }, ["b2", "a1"]]);
  const game = at(begin({ ...saved, identity }, saved.you, saved.level), saved.moves);
  assert.equal(toAddress({ game, view: { over: false } }), VERSION_2);
});

test("an address of a later version, or with a bad k, is refused", () => {
  assert.throws(() => fromAddress("#v=3&kind=gomoku"), /later release/);
  assert.throws(() => fromAddress("#k=four"), /"four"/);
});

test("any tree of moves survives being written and read", () => {
  const shape = (step) => [step.move, ...step.children.map(shape)];
  let seed = 1;
  const random = (count) => (seed = (seed * 48271) % 2147483647) % count;
  for (let round = 0; round < 200; round++) {
    const steps = [new Step()];
    for (let move = 0; move < 12; move++) steps.push(steps[random(steps.length)].after(String(random(5))));
    assert.deepEqual(shape(read(write(steps[0]))[0]), shape(steps[0]));
  }
});
