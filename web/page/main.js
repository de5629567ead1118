// Joins the session to the parts of the page, and to its address.

import { fromAddress, toAddress } from "./address.js";
import { Board } from "./board.js";
import { byId, setText } from "./dom.js";
import { connectForms, drawForms, paint } from "./forms.js";
import { connectKeys } from "./keys.js";
import { connectPanels, drawPanels } from "./panels.js";
import { Session } from "./session.js";
import { connectTheme } from "./theme.js";
import { capitalised } from "./words.js";

let isDrawDue = false;
const session = new Session(() => {
  if (!isDrawDue) requestAnimationFrame(draw);
  isDrawDue = true;
});
const board = new Board(byId("board"), {
  play: (move) => session.play(move),
  edit: (cell) => paint(session, cell),
});

function draw() {
  isDrawDue = false;
  const { view, draft, ratings, notice } = session;
  byId("notice").hidden = !notice;
  setText("notice-text", capitalised(notice));
  // Half of the next position would flicker. It is drawn whole when it arrives.
  if (!view || session.loading.isBusy) return;

  document.body.dataset.kind = view.game.game;
  document.body.dataset.shape = view.game.grid ? "grid" : "row";
  board.draw({
    view: draft ? { ...view, cells: draft, played: [], wins: [], threats: [], forbidden: [] } : view,
    ratings: ratings?.moves ?? [],
    best: session.best,
    isSearching: session.rating.isBusy,
    showsThreats: session.showsValues || !view.game.grid,
    isOpen: !draft && !session.replying.isBusy,
    isDraft: Boolean(draft),
  });
  drawPanels(session, view);
  drawForms(session, view);
  document.title = `${byId("games").querySelector("[aria-current=true]")?.textContent} · inarow`;
  // An address that was refused stays, to be mended.
  const address = toAddress(view.identity, session);
  if (address !== location.hash && !notice) history.replaceState(null, "", address);
}

/** Opens the game in the address. If it is refused, the page still needs some game to show. */
async function openAddress() {
  try {
    const saved = fromAddress(location.hash);
    await session.open(saved.rules, saved.start, saved);
  } catch (error) {
    session.say(error instanceof Error ? error.message : String(error));
  }
  const { view, notice } = session;
  if (view || !notice) return;
  await session.open({ game: "connect4" });
  session.say(notice);
}

connectTheme();
connectForms(session);
connectPanels(session);
connectKeys(session, board);
addEventListener("hashchange", openAddress);
document.addEventListener("visibilitychange", () => session.setHidden(document.hidden));
await openAddress();
