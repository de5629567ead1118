// Files of games.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { back, button, cell, isAt, load, openFile, play, press, rest, save, says } from "../user.js";
import { visit } from "./list.js";

const sample = (name) => readFileSync(new URL(`../../../tests/notation/data/${name}`, import.meta.url));
const GAMES = `(;GM[4]SZ[9]RU[renju]PB[<b>Black]PW[White];B[ee]C[the <i>centre];W[fd](;B[ff])(;B[dd];W[ee]))
(;GM[4]SZ[9];B[ee];W[ee])
(;GM[4]SZ[7]RE[W+R];B[aa];W[dd])`;

visit("a file's games are listed, opened and saved", "#game=tictactoe", async (page) => {
  await openFile(page, "games.sgf", GAMES);
  await says(page, "[role=alert]", "1 of its variations are shown only as far as they are legal");
  await isAt(page, /rule=renju&moves=e5,f6,f4\(d6\)$/);
  assert.equal(await cell(page, "f4, X").locator(".stone").innerText(), "3");
  await says(page, "#names", "<b>Black");
  await button(page, "1. X e5").click();
  await says(page, "#comment", "the <i>centre");
  assert.match(await save(page), /RU\[renju\]PB\[<b>Black\].*B\[ee\]C\[the <i>centre.*\(;B\[ff\].*\(;B\[dd\]\s*;W\[ee\]/s);
  await play(page, "a1");

  await page.locator("#listed").selectOption("2");
  await says(page, "[role=alert]", /Game 2, line 2: .* already taken/);
  await page.locator("#listed").selectOption({ label: "3. 2 moves, W+R" });
  await isAt(page, /width=7.*moves=a7,d4$/);
  await says(page, "#assumption", "freestyle is assumed");
  await page.locator("#listed").selectOption("1");
  await isAt(page, /rule=renju&moves=e5,f6\(a1\),f4/);
  await back(page);
  await says(page, "#names", "W+R");
});

visit("a record is kept whole, also through its changes and a reload", "#game=gomoku&you=X", async (page) => {
  await openFile(page, "annotated.sgf", sample("annotated.sgf"));
  await cell(page, "a15, O, move 6").waitFor();
  await button(page, "3. X i9").click();
  await cell(page, "g7, empty, labelled A").waitFor();
  await play(page, "c3");
  await button(page, "4. O g9").click();
  await press(page, "Delete move");
  await page.reload();
  await says(page, "#comment", "before the pass");
  const text = await save(page);
  const kept = ["EV[Club night]", "GC[A summary]", "XX[a\\:b:c]", "N[Direct opening]", "TE[1]LB[gi:A][jf:B]TR[hh]", ";B[]", "after a pass", "(;W[cm]"];
  assert.deepEqual(kept.filter((part) => !text.includes(part)), []);
  assert.ok(!text.includes("W[gg]"));
});

visit("the notes of a review are saved in every variation", "#game=gomoku&size=6x6&moves=a1,a6,b1,b6,c1,c6,d1,f3(f4,e1),e1", async (page) => {
  await says(page, "#mistakes", "f3");
  await page.getByRole("button", { name: /^8\. O f4/ }).click();
  await says(page, "#mistakes", "f4");
  assert.match(await save(page), /W\[fd\]C\[White .*W\[fc\]C\[White /s);
});

visit("a review blames no move of a set opening", "#game=gomoku", async (page) => {
  const opening = ["1,1", "1,6", "2,1", "2,6", "3,1", "6,5", "4,1", "6,3"].map((point) => `${point},0\n`).join("");
  await openFile(page, "game.psq", `Piskvorky 6x6, 11:11, 0\n${opening}3,4,900\n5,1,800\n`);
  await says(page, "#summary", "The set opening, up to move 8, is not judged.");
  await says(page, "#mistakes", "c3");
  assert.doesNotMatch(await page.locator("#mistakes").innerText(), /with f4/);
});

visit("a file takes no rule from the game before it, and its rule and encoding can be chosen", "#game=gomoku&rule=renju&you=X", async (page) => {
  await openFile(page, "no-charset.sgf", sample("no-charset.sgf"));
  await says(page, "[role=alert]", /not UTF-8.*character set/);
  await says(page, "#assumption", "freestyle is assumed");
  await play(page, "a1");
  await page.getByLabel("Character set").selectOption("Western");
  await says(page, "#names", "Weiß");
  assert.match(await save(page), /PB\[Weiß\].*W\[ao\]/s);
  await openFile(page, "pente.sgf", "(;RU[pente];B[aa])");
  await says(page, "[role=alert]", "is not known");
  await page.getByLabel("Read under").selectOption("caro");
  await isAt(page, /rule=caro&moves=a15$/);
});

visit("a library is browsed by its branches", "#game=tictactoe", async (page) => {
  const points = [..."abcdefghijklmno"].flatMap((column) => [column + "a", column + "b"]);
  const replies = points.map((point) => `(;W[${point}];B[hi]${points.filter((other) => other !== point).map((other) => `(;W[${other}]C[${point} ${other}])`).join("")})`);
  await openFile(page, "library.sgf", `(;B[hh]${replies.join("")})`);
  await isAt(page, /moves=h8,a15,h7,a14$/);
  await button(page, "1. X h8").click();
  await cell(page, "o14, empty, in the record").click();
  await press(page, "Go to the end");
  await says(page, "#comment", "ob aa");
  await button(page, "2. O o14").click();
  await press(page, "Delete move");
  await button(page, "Restore 31 deleted moves").waitFor();
  assert.equal((await save(page)).match(/C\[\w\w \w\w\]/g).length, 29 * 29);
});

visit("an entry that the first release left in the history opens whole", "#game=tictactoe", async (page) => {
  await page.evaluate(() => {
    const identity = { kind: "gomoku", width: 9, height: 9, k: 5, first: "X", maker_breaker: false };
    const record = { identity, start: "", variations: [["e5", "f6"]], line: ["e5", "f6"], depth: 1, comments: [{ moves: ["e5"], text: "centre" }], players: ["first", null], result: "B+R" };
    const game = { ...record, you: null, level: "strong", endings: {}, deletions: [], isDue: false, wantsHint: false, puzzle: null, draft: null };
    history.replaceState({ version: 1, game, mark: 0 }, "");
  });
  await page.reload();
  await says(page, "#comment", "centre");
  assert.match(await save(page), /PB\[first\]RE\[B\+R\].*B\[ee\]C\[centre/s);
});

visit("a bad link leaves the game in hand, and a stray field spoils no good one", "#game=tictactoe&moves=b2", async (page) => {
  for (const [link, cause] of [["#game=connect4&moves=4,9", '"9"'], ["#garbage", "holds no game"]]) {
    await load(page, `http://elsewhere.test/${link}`);
    await says(page, "#paste [role=alert]", cause);
    await page.evaluate((hash) => (location.hash = hash), link);
    await says(page, "#stage [role=alert]", cause);
    await rest(page);
    await cell(page, "b2, O").waitFor();
  }
  await load(page, "#v=2&kind=skip&width=9&height=1&k=4&first=X&maker_breaker=false&moves=4,3(2)&at=3&utm_source=x");
  await isAt(page, /kind=skip.*moves=4,3\(2\)&at=3$/);
});

visit("a game of another kind is saved with its variations", "#game=skip&size=9&moves=4,3(2),5&at=1", async (page) => {
  const text = await save(page);
  await press(page, "Tic-tac-toe");
  await openFile(page, "skip.txt", text);
  await isAt(page, /kind=skip.*moves=4,3\(2\),5$/);
  await openFile(page, "moves.txt", "\ufeff1 2 3\r\n");
  await isAt(page, /moves=1,2,3$/);
});
