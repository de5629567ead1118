// Light or dark: as the system has it, until the button says otherwise.

import { byId } from "./dom.js";

const KEY = "inarow-theme";

export function connectTheme() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);
  const show = () => (byId("theme").ariaPressed = String(isDark()));
  const kept = withStorage((storage) => storage.getItem(KEY));
  if (kept) root.dataset.theme = kept;
  show();
  system.addEventListener("change", show);
  byId("theme").addEventListener("click", () => {
    const theme = (root.dataset.theme = isDark() ? "light" : "dark");
    withStorage((storage) => storage.setItem(KEY, theme));
    show();
  });
}

/**
 * A browser may refuse storage. The choice then lasts as long as the page.
 * @template T
 * @param {(storage: Storage) => T} use
 */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
