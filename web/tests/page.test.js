// The page, used as a person would, in Chromium.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import axe from "axe-core";

import { start } from "./harness.js";

let site;
before(async () => (site = await start()));
after(() => site.stop());

/** A test of the page at `hash`, which must raise no error and ask nothing of another host. */
function visit(name, hash, use, options) {
  test(name, async () => {
    const page = await site.open(hash, options);
    try {
      await use(page);
      assert.deepEqual(page.faults, []);
    } finally {
      await page.close();
    }
  });
}

const cell = (page, name) => page.getByRole("gridcell", { name: new RegExp(`^${name}(,|$)`) });
const button = (page, name) => page.getByRole("button", { name, exact: true });
const says = (page, selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();
const shows = (page, diagram) =>
  page.waitForFunction((wanted) => document.querySelector("#position").value === wanted, diagram);

async function play(page, ...names) {
  for (const name of names) {
    await cell(page, `${name}, empty`).click();
    await cell(page, `${name}, [XO]`).waitFor();
  }
}

async function awaitSearches(isWanted) {
  for (let attempt = 0; attempt < 200; attempt++) {
    const { searches } = await (await fetch(`${site.address}api/status`)).json();
    if (isWanted(searches)) return;
    await sleep(50);
  }
  assert.fail("the number of searches did not change");
}

visit("each move is rated, and the mistakes are marked", "#game=tictactoe", async (page) => {
  await says(page, "#headline", "Draw with best play");
  await play(page, "b2", "b3", "a1", "c3");
  await says(page, "#headline", "O wins in 3 plies");
  await cell(page, "a3, empty, X threatens to win here, win in 3, best move").waitFor();
  await cell(page, "c1, empty, loss in 2").waitFor();
  assert.match(await cell(page, "a3").innerText(), /Win\s+in 3/);

  await button(page, "2. X b3 ?? changed the result").waitFor();
  assert.equal(await page.locator("#chart .mistake").count(), 1);
  await page.getByRole("button", { name: /threw away the draw with b3/ }).click();
  await shows(page, ".../.O./...");
  await page.locator("#chart").click({ position: { x: 330, y: 50 } });
  await shows(page, ".XX/.O./O..");
});

visit("variations are kept, also through a reload", "#game=tictactoe&moves=b2,b3,a1", async (page) => {
  await button(page, "1. O b2").click();
  await shows(page, ".../.O./...");
  await play(page, "c1", "a3");
  await button(page, "Back").click();
  await page.waitForURL(/moves=b2,b3\(c1,a3\),a1&at=3$/);
  await page.reload();
  await shows(page, ".../.O./..X");
  await button(page, "Forward").click();
  await shows(page, "O../.O./..X");
  await button(page, "Make main line").click();
  await page.waitForURL(/moves=b2,c1\(b3,a1\),a3$/);
  await button(page, "Delete move").click();
  await page.waitForURL(/moves=b2,c1\(b3,a1\)$/);
});

visit("the computer plays, hints and takes back", "#game=tictactoe", async (page) => {
  await page.getByLabel("Play the computer").check();
  await page.getByLabel("Level").selectOption("perfect");
  await play(page, "a1");
  await cell(page, "b2, X").waitFor();
  await says(page, "#headline", "Your move");
  assert.equal(await page.locator(".rating").count(), 0);
  await button(page, "Hint").click();
  await says(page, "#detail", /Best: .. \(a draw\)/);
  await button(page, "Take back").click();
  await cell(page, "b2, empty").waitFor();
  await cell(page, "a1, empty").waitFor();
  await page.getByLabel("You play").selectOption("X");
  await page.getByRole("button", { name: /^1\. O/ }).waitFor();
});

visit("a lost game leads to its review", "#game=tictactoe&moves=b2,b3,a1,c3,a3&you=X", async (page) => {
  await play(page, "c1");
  await says(page, "#headline", "The computer wins");
  assert.equal(await page.getByRole("gridcell", { name: /in the winning line/ }).count(), 3);
  await says(page, "#mistakes", "X threw away the draw");
  await button(page, "Review the game").click();
  await shows(page, ".../.O./...");
  await cell(page, "b3, empty, loss in 6").waitFor();
});

visit("the keyboard alone will do", "#game=connect4&size=5x4", async (page) => {
  await page.keyboard.type("33229");
  await shows(page, "...../...../.OO../.XX..");
  await page.keyboard.press("ArrowLeft");
  await shows(page, "...../...../..O../.XX..");
  for (const key of ["b", "ArrowRight", "ArrowRight", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await shows(page, "...../...../..O../.XX.O");
  await page.keyboard.press("v");
  await shows(page, "...../...../.OO../.XX..");
  assert.match(await page.locator(":focus").getAttribute("aria-label"), /^e2, empty, plays column 5/);
  await page.keyboard.press("Home");
  await shows(page, "");
  await page.keyboard.press("?");
  await page.getByRole("dialog", { name: "Keys" }).waitFor();
});

visit("any game, size and k can be chosen", "#game=tictactoe", async (page) => {
  await page.getByLabel("Width").fill("4");
  await page.getByLabel("Width").press("Enter");
  await says(page, "#headline", "O wins in 7 plies");
  await button(page, "Skip Counter").click();
  await cell(page, "14").waitFor();
  await page.getByRole("spinbutton", { name: "Cells" }).fill("13");
  await page.getByLabel("Maker-Breaker").check();
  await cell(page, "6, empty, win in 9, best move").waitFor();
  await button(page, "Custom").click();
  await page.getByLabel("Winning lines").fill("0 1\n1 2");
  await button(page, "New game").click();
  await cell(page, "1, empty, win in 3").waitFor();
  await page.waitForURL(/lines=\[\[0,1\],\[1,2\]\]/);
  await page.reload();
  await cell(page, "1, empty, win in 3").waitFor();
  assert.equal(await page.getByLabel("Winning lines").inputValue(), "0 1\n1 2");
  await page.getByRole("spinbutton", { name: "Cells" }).fill("2");
  await button(page, "New game").click();
  await says(page, "[role=alert]", "names cell 2");
});

visit("renju shows its forbidden points, and explains a foul", "#game=gomoku&size=7x7", async (page) => {
  const rule = page.getByRole("combobox", { name: "Rule" });
  await rule.selectOption("renju");
  await page.waitForURL(/rule=renju/);
  await page.locator("#position").fill("c4 a1 e4 a7 d3 g1 d5 g7");
  await button(page, "Load").click();
  await page.waitForURL(/moves=c4/);
  await page.reload();
  await cell(page, "d4, empty, forbidden to X: d4 makes two threes").click();
  await says(page, "#detail", "O has won by X's foul: d4 makes two threes.");
  await page.getByLabel("In a row").fill("4");
  await button(page, "New game").click();
  await says(page, "[role=alert]", "is for ordinary gomoku");
  await button(page, "Connect Four").click();
  await rule.waitFor({ state: "hidden" });
});

visit("a position can be pasted", "#game=connect4&size=5x4", async (page) => {
  const load = async (text) => {
    await page.locator("#position").fill(text);
    await button(page, "Load").click();
  };
  await load("3324");
  await page.getByRole("button", { name: /^4\. O column 4/ }).waitFor();
  await load("..../..../.O..");
  await page.waitForURL(/width=4&height=3&k=4&first=O/);
  await load("<img src=x>1");
  await says(page, "[role=alert]", "<img");
  assert.equal(await page.locator("#notice img").count(), 0);
  await cell(page, "b1, O").waitFor();

  await page.locator("#position").evaluate((input) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", "3 . . .\r\n2 . o .\r\n1 . x .\r\n  a b c");
    input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
  });
  await shows(page, ".../.O./.X.");
  await load("http://elsewhere.test/#v=1&game=tictactoe&moves=b2");
  await shows(page, ".../.O./...");
});

visit("a position can be edited", "#game=tictactoe", async (page) => {
  await button(page, "Edit board").click();
  await play(page, "a1", "b1");
  await button(page, "Done").click();
  await says(page, "[role=alert]", "Impossible counts");
  await page.getByLabel("Put O").check();
  await play(page, "a3", "b3");
  await button(page, "Done").click();
  await says(page, "#headline", "O wins in 1 ply");
  await page.waitForURL(/position=OO\.\/\.\.\.\/XX\./);
});

visit("threats and the winning progression are arcs", "#game=skip&size=15&moves=1,2,5,3,9,4", async (page) => {
  await says(page, "#threats", "X threatens 13 (1 5 9 13)");
  assert.equal(await page.locator(".arcs .open").count(), 1);
  await play(page, "13");
  const arcs = await page.locator(".arcs .won").boundingBox();
  const [first, last] = [await cell(page, "1").boundingBox(), await cell(page, "13").boundingBox()];
  const isOver = (x, box) => x > box.x && x < box.x + box.width;
  assert.ok(isOver(arcs.x, first) && isOver(arcs.x + arcs.width, last) && arcs.y < first.y - 50);
});

visit("a guess is called one, and leaving cancels the search", "#game=gomoku&k=6&moves=h8", async (page) => {
  await page.getByRole("gridcell", { name: /not proved, best guess/ }).waitFor();
  await button(page, "Play best guess").waitFor();
  await awaitSearches((count) => count > 0);
  await button(page, "Tic-tac-toe").click();
  await says(page, "#headline", "Draw with best play");
  await awaitSearches((count) => count === 0);
});

visit("advice and the chart give estimates where nothing is proved", "#game=gomoku&moves=h13,i13,j13,h12", async (page) => {
  await says(page, "#advice", "% for X");
  await page.locator("#chart .estimate[d^=M]").waitFor({ state: "attached" });
  await page.locator("#advice button").first().click();
  await page.waitForURL(/moves=h13,i13,j13,h12,\w+$/);
});

visit("advice and mistakes say why", "#game=tictactoe&moves=b2,b3", async (page) => {
  await says(page, "#advice", "O wins in 5 plies, by a double threat");
  await says(page, "#mistakes", "The missed line");
});

visit("a bad address loses no more than it must", "#game=tictactoe&moves=b2,a1,b2,c3&at=1", async (page) => {
  await says(page, "[role=alert]", 'Move 3, "b2", cannot be played');
  await button(page, "Forward").click();
  await page.waitForURL(/moves=b2,a1$/);
  await page.goto(`${site.address}?#game=chess`);
  await says(page, "[role=alert]", '"chess" is not a game');
  await cell(page, "g6").waitFor();
});

visit("a server that has gone is reported, and nothing is lost", "#game=tictactoe&moves=b2", async (page) => {
  await page.route("**/api/**", (route) => route.abort());
  await cell(page, "a1").click();
  await says(page, "[role=alert]", "does not answer");
  await page.unrouteAll();
  await play(page, "c3");
  await shows(page, "..X/.O./...");
});

visit("the theme can be changed, and is remembered", "#game=tictactoe", async (page) => {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await button(page, "Dark theme").click();
  await page.reload();
  await page.getByRole("button", { name: "Dark theme", pressed: true }).waitFor();
  assert.notEqual(await background(), light);
});

const SCENES = [
  "#game=connect4&moves=4,4,4,4,4,3,3,3,5,2,5(3),5,3,6,6,5,2,2",
  "#game=gomoku&moves=h8,i9,i8,a1,j8,a3",
  "#game=skip&size=15&moves=7,2,9,5,11,8",
  "#game=tictactoe&moves=b2,b3&you=O",
];

for (const [colorScheme, width] of [["light", 360], ["dark", 1280]]) {
  const options = { colorScheme, viewport: { width, height: 800 } };
  visit(`each game fits and passes axe: ${colorScheme}, ${width} wide`, "#game=tictactoe", async (page) => {
    await page.evaluate(axe.source);
    for (const scene of SCENES) {
      await page.goto(site.address + scene);
      await page.waitForURL(/#v=2/);
      if (!scene.includes("you=")) await page.locator(".rating.best").waitFor();
      const overflows = (selector) => page.locator(selector).evaluate((e) => e.scrollWidth > e.clientWidth);
      assert.deepEqual([await overflows("html"), await overflows(".viewport")], [false, false], scene);
      const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
      assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), [], scene);
    }
  }, options);
}
