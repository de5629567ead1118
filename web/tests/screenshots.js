// Saves a picture of each game, wide and narrow, light and dark, in web/tests/screenshots.
// Usage: node screenshots.js [NAME...]

import { fileURLToPath } from "node:url";

import { BROWSERS, FORMS, open } from "./harness.js";

const SCENES = {
  connect4: "#game=connect4&size=7x5&moves=4,4,4,4,5,6,2,3,3,3,2,3,5,4(6,5),6,2,2,6,6,6,3,2&at=13",
  won: "#game=connect4&moves=4,4,5,5,3,2,6&you=X",
  tictactoe: "#game=tictactoe&moves=b2,b3(a1,c3),a1,c3",
  gomoku: "#game=gomoku&moves=h8,i9,i7,g9,h9,h7,j8,g8,k9,h6,i8,f9",
  renju: "#game=gomoku&rule=renju&moves=h8,g6,f6,g5,f7,g4,h7,g3,g2,a1",
  skip: "#game=skip&size=15&moves=7,2,9,5,11,8",
  custom: "#game=custom&lines=0+1+2%0A0+3+4%0A0+5+6%0A1+3+5%0A1+4+6%0A2+3+6%0A2+4+5&moves=0,1,3",
};
const SCREENS = {
  wide: { viewport: { width: 1280, height: 910 }, colorScheme: "light" },
  dark: { viewport: { width: 1280, height: 800 }, colorScheme: "dark" },
  narrow: { viewport: { width: 320, height: 568 }, colorScheme: "light" },
  landscape: { viewport: { width: 667, height: 320 }, colorScheme: "light" },
};

const wanted = process.argv.slice(2);
const [browser, host] = [await BROWSERS.chromium(), await FORMS.server()];
for (const [scene, hash] of Object.entries(SCENES)) {
  for (const [screen, options] of Object.entries(SCREENS)) {
    const name = `${scene}-${screen}`;
    if (wanted.length > 0 && !wanted.some((part) => name.includes(part))) continue;
    const page = await open(await browser.newContext({ ...options, reducedMotion: "reduce" }), host, hash);
    const isIdle = () => document.querySelector("#spinner").hidden && !document.body.innerText.includes("Searching");
    await page.waitForFunction(isIdle, null, { timeout: 20_000 }).catch(() => {});
    const path = fileURLToPath(new URL(`screenshots/${name}.png`, import.meta.url));
    await page.screenshot({ path, fullPage: true });
    console.log(path, ...page.faults);
    await page.close();
  }
}
await Promise.all([browser.close(), host.stop()]);
