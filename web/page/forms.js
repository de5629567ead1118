// Choosing a game, and pasting, editing or sharing a position.

import { byId, find, html, redraw, setText } from "./dom.js";
import { capitalised } from "./words.js";

/**
 * @import { Player, Rules, View } from "./api.js"
 * @import { Session } from "./session.js"
 */

/**
 * Where the games that have no default size begin. The custom one is the Fano plane.
 * @type {Record<string, Partial<Rules>>}
 */
const FIRST_RULES = {
  skip: { size: "15" },
  custom: { lines: "0 1 2\n0 3 4\n0 5 6\n1 3 5\n1 4 6\n2 3 6\n2 4 5" },
};

const form = find("#rules", HTMLFormElement);
const field = (/** @type {string} */ name) => find(`#rules [name=${name}]`, HTMLInputElement);
const first = find("#rules [name=first]", HTMLSelectElement);
const rule = find("#rules [name=rule]", HTMLSelectElement);
const lines = find("#rules [name=lines]", HTMLTextAreaElement);
const pasted = find("#position", HTMLInputElement);
const gameButtons = [...byId("games").querySelectorAll("button")];

/** What the forms were last filled from. They are left alone until it changes. */
const filled = { rules: {}, position: "" };

/** @param {Session} session */
export function connectForms(session) {
  for (const button of gameButtons) {
    const game = button.dataset.game ?? "";
    button.addEventListener("click", () => session.open({ game, ...FIRST_RULES[game] }));
  }
  const apply = (/** @type {Event} */ event) => {
    event.preventDefault();
    if (form.reportValidity()) session.open(chosenRules(session));
  };
  form.addEventListener("submit", apply);
  // Changing the rules ends the game, so once it has moves that waits for the button.
  form.addEventListener("change", (event) => {
    if (session.step.end.parent || session.start) byId("new-game").classList.add("primary");
    else apply(event);
  });

  byId("paste").addEventListener("submit", (event) => {
    event.preventDefault();
    load(session, pasted.value);
  });
  // A one-line field would run a diagram's rows together, and lose its size.
  pasted.addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text") ?? "";
    if (!/[\r\n]/.test(text.trim())) return;
    event.preventDefault();
    load(session, text);
  });
  pasted.addEventListener("focus", () => pasted.select());

  byId("share").addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(location.href);
      setText("share", "Copied");
      setTimeout(() => setText("share", "Copy link"), 1500);
    } catch {
      session.say("the browser would not copy the link: take it from the address bar");
    }
  });
  connectEditor(session);
}

/** @param {Session} session */
function connectEditor(session) {
  byId("edit").addEventListener("click", () => {
    session.edit(session.view && [...session.view.cells]);
    requestAnimationFrame(() => find("#brush :checked", HTMLInputElement).focus());
  });
  byId("edit-clear").addEventListener("click", () => session.edit(session.draft?.map(() => null) ?? null));
  byId("edit-cancel").addEventListener("click", () => {
    session.edit(null);
    byId("edit").focus();
  });
  byId("edit-done").addEventListener("click", async () => {
    const width = session.view?.game.width ?? 1;
    const marks = session.draft?.map((cell, index) => (index && index % width === 0 ? "/" : "") + (cell ?? "."));
    await load(session, marks?.join("") ?? "");
    if (!session.draft) byId("edit").focus();
  });
}

/**
 * Puts the chosen marker on a cell of the board being edited, or lifts one that is there.
 * @param {Session} session
 * @param {number} cell
 */
export function paint(session, cell) {
  const brush = /** @type {Player | ""} */ (find("#brush :checked", HTMLInputElement).value) || null;
  session.edit(session.draft?.with(cell, session.draft[cell] === brush ? null : brush) ?? null);
}

/**
 * Opens a position under the present rules. Failing that, a diagram may bring its own first player
 * or size. A record may bring its rule, and an address of this page is followed.
 * @param {Session} session
 * @param {string} text
 */
function load(session, text) {
  const address = text.trim().match(/#(v|game)=\S*$/);
  if (address) return void (location.hash = address[0]);
  const rules = { ...session.rules, rule: session.rules.rule === "freestyle" ? undefined : session.rules.rule };
  const ownSize = { ...rules, size: undefined };
  const looser = [{ ...rules, first: undefined }, ownSize, { ...ownSize, first: undefined }];
  return session.open(rules, text, {}, /^[[(]|[./\n]|^\D*$/.test(text.trim()) ? looser : []);
}

/**
 * @param {Session} session
 * @returns {Rules}
 */
function chosenRules({ rules, view }) {
  const [width, height] = [field("width").valueAsNumber, field("height").valueAsNumber];
  return {
    game: rules.game,
    size: view?.game.grid ? `${width}x${height}` : String(width),
    first: first.value,
    rule: rule.value,
    maker_breaker: field("maker_breaker").checked,
    ...(rules.game === "custom" ? { lines: lines.value } : { k: field("k").valueAsNumber }),
  };
}

/**
 * @param {Session} session
 * @param {View} view
 */
export function drawForms({ rules, draft }, { game, position }) {
  byId("editor").hidden = !draft;
  byId("side").inert = Boolean(draft);
  if (filled.position !== position) pasted.value = /[XO]/.test(position) ? position : "";
  filled.position = position;
  if (filled.rules === rules) return;
  filled.rules = rules;
  byId("new-game").classList.remove("primary");
  for (const button of gameButtons) button.ariaCurrent = String(button.dataset.game === game.game);
  field("width").valueAsNumber = game.width;
  field("height").valueAsNumber = game.height;
  field("k").valueAsNumber = game.k;
  field("maker_breaker").checked = game.maker_breaker;
  first.value = game.first;
  redraw(rule, game.rules.map((value) => html("option", { value }, capitalised(value))));
  rule.value = game.rule;
  byId("rule-field").hidden = game.rules.length < 2;
  lines.value = rules.lines ?? "";
  setText("width-label", game.grid ? "Width" : "Cells");
  byId("height-field").hidden = !game.grid;
  byId("k-field").hidden = game.game === "custom";
  byId("lines-field").hidden = game.game !== "custom";
}
