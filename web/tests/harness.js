// Starts `inarow serve` on a free loopback port, and Chromium.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

const INAROW = process.env.INAROW ?? fileURLToPath(new URL("../../target/debug/inarow", import.meta.url));

const QUIET_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

function findChromium() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const path = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!path) throw new Error("chromium is not on PATH: install it, or set CHROMIUM");
  return path;
}

export async function start() {
  const browser = await chromium.launch({ executablePath: findChromium(), args: QUIET_FLAGS });
  const server = spawn(INAROW, ["serve", "--port", "0"], { stdio: ["ignore", "pipe", "ignore"] });
  process.on("exit", () => server.kill());
  const [address] = await once(createInterface(server.stdout), "line");

  /** Opens the page. What goes wrong in it, and what it asks of other hosts, goes in `page.faults`. */
  async function open(hash = "", options = {}) {
    const defaults = { viewport: { width: 1280, height: 800 }, reducedMotion: "reduce" };
    const page = await browser.newPage({ ...defaults, ...options });
    page.setDefaultTimeout(30_000);
    page.faults = [];
    page.on("pageerror", (error) => page.faults.push(error.message));
    page.on("console", (message) => /Security Policy/.test(message.text()) && page.faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(address) || page.faults.push(request.url()));
    await page.goto(address + hash);
    await page.locator(".cell").first().waitFor();
    return page;
  }

  async function stop() {
    await browser.close();
    server.kill();
  }
  return { address, open, stop };
}
