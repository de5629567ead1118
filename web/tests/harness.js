// Serves the page in either form on a free loopback port, and drives a browser.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

import { chromium, firefox } from "playwright-core";

const inTarget = (path) => fileURLToPath(new URL(`../../target/${path}`, import.meta.url));
const INAROW = process.env.INAROW ?? inTarget("debug/inarow");
const SITE = process.env.SITE ?? inTarget("site");

const QUIET_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
/** As the plainest of hosts, this one does not know WebAssembly's type. */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

function findProgram(variable, ...names) {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const path = process.env[variable] ?? onPath.find((path) => existsSync(path));
  if (!path) throw new Error(`${names[0]} is not on PATH: install it, or set ${variable}`);
  return path;
}

export const BROWSERS = {
  chromium: () => chromium.launch({ executablePath: findProgram("CHROMIUM", "chromium"), args: QUIET_FLAGS }),
  // From 1.65, Playwright sends a command that Firefox ESR 153 does not know.
  firefox: () => firefox.launch({ channel: "moz-firefox", executablePath: findProgram("FIREFOX", "firefox-esr", "firefox") }),
};

/** `inarow serve`, which can be stopped, frozen and started again on its port. */
async function server() {
  const host = { address: "" };
  let child;
  host.start = async () => {
    const port = host.address ? new URL(host.address).port : "0";
    child = spawn(INAROW, ["serve", "--port", port, "--threads", "1"], { stdio: ["ignore", "pipe", "ignore"] });
    [host.address] = await once(createInterface(child.stdout), "line");
  };
  host.signal = (name) => child.kill(name);
  host.stop = () => child.kill("SIGKILL") && once(child, "exit");
  process.on("exit", () => child.kill("SIGKILL"));
  await host.start();
  return host;
}

/** A host of the files in target/site, under a path. `sent` has the name and the size of each answer, and
 * `alter` may change a file on its way, or with null withhold it. */
async function site({ compresses = false } = {}) {
  assert.ok(existsSync(join(SITE, "index.html")), "target/site is missing: run node web/build-site.js");
  const [folder, host] = ["/some/path/", { sent: [], alter: (name, file) => file }];
  const files = createServer(async ({ url }, response) => {
    const name = url.split("?")[0].slice(folder.length) || "index.html";
    const stored = url.startsWith(folder) && !name.includes("..") && (await readFile(join(SITE, name)).catch(() => null));
    const file = stored && host.alter(name, stored);
    if (!file) return response.writeHead(404).end();
    const body = compresses ? gzipSync(file) : file;
    host.sent.push({ name, bytes: body.length });
    response.writeHead(200, { "content-type": TYPES[extname(name)] ?? "application/octet-stream", ...(compresses && { "content-encoding": "gzip" }) });
    response.end(body);
  });
  await once(files.listen(0, "127.0.0.1"), "listening");
  const stop = () => files.close().closeAllConnections();
  return Object.assign(host, { address: `http://127.0.0.1:${files.address().port}${folder}`, stop });
}

export const FORMS = { server, site };

/** Opens the page. What goes wrong in it, and what it asks of other hosts, goes in `page.faults`. */
export async function open(context, host, hash = "") {
  const page = await context.newPage();
  page.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 20_000));
  page.faults = [];
  page.on("pageerror", (error) => page.faults.push(error.message));
  page.on("console", (message) => /Security Policy/.test(message.text()) && page.faults.push(message.text()));
  page.on("request", (request) => request.url().includes(new URL(host.address).origin) || page.faults.push(request.url()));
  await page.goto(host.address + hash);
  await page.locator(".cell").first().waitFor();
  return page;
}
