// Files of games.

import assert from "node:assert/strict";

import { back, button, cell, isAt, openFile, press, save, says } from "../user.js";
import { visit } from "./list.js";

const GAMES = `(;GM[4]SZ[9]RU[renju]PB[<b>Black]PW[White];B[ee]C[the <i>centre];W[fd](;B[ff])(;B[dd];W[ee]))
(;GM[4]SZ[9];B[ee];W[ee])
(;GM[4]SZ[7]RE[W+R];B[aa];W[dd])`;

visit("a file's games are listed, opened and saved", "#game=tictactoe", async (page) => {
  await openFile(page, "games.sgf", GAMES);
  await says(page, "[role=alert]", "1 of its variations are cut short");
  await isAt(page, /rule=renju&moves=e5,f6,f4\(d6\)$/);
  assert.equal(await cell(page, "f4, X").locator(".stone").innerText(), "3");
  await says(page, "#names", "<b>Black");
  await button(page, "1. X e5").click();
  await says(page, "#comment", "the <i>centre");
  assert.match(await save(page), /RU\[renju\]PB\[<b>Black\].*B\[ee\]C\[the <i>centre.*\(;B\[ff\].*\(;B\[dd\]/s);

  await page.locator("#listed").selectOption("2");
  await says(page, "[role=alert]", /Game 2, line 2: .* already taken/);
  await page.locator("#listed").selectOption({ label: "3. 2 moves, W+R" });
  await isAt(page, /width=7.*moves=a7,d4$/);
  await back(page);
  await says(page, "#comment", "the <i>centre");
});

visit("a game of another kind is saved with its variations", "#game=skip&size=9&moves=4,3(2),5&at=1", async (page) => {
  const text = await save(page);
  await press(page, "Tic-tac-toe");
  await openFile(page, "skip.txt", text);
  await isAt(page, /kind=skip.*moves=4,3\(2\),5$/);
  await openFile(page, "moves.txt", "\ufeff1 2 3\r\n");
  await isAt(page, /moves=1,2,3$/);
});
