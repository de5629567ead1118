// One instance of the library, which src/site.rs exports. It answers one question at a time.

/** The time between looks at whether the question is still wanted. */
const POLL_MS = 30;
const MESSAGES = ["answer", "refusal", "failure", "news"];

/** The library needs this file, which has not been fetched. */
class Missing extends Error {}

/** @type {WebAssembly.Module} */
let module;
/** @type {any} */
let library = null;
/** @type {Map<string, ArrayBuffer>} */
const assets = new Map();
let [ticket, nextPoll] = ["", 0];

const bytes = (/** @type {number} */ at, /** @type {number} */ length) => new Uint8Array(library.memory.buffer, at >>> 0, length);
const text = (/** @type {number} */ at, /** @type {number} */ length) => new TextDecoder().decode(bytes(at, length));

/**
 * A busy worker gets no messages, and memory can be shared only under special headers. So a question
 * comes with the address of a blob, which the page revokes to cancel it.
 */
function isWanted() {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", ticket, false);
    request.send();
    return request.status === 200;
  } catch {
    return false;
  }
}

/** @type {Record<string, (...numbers: number[]) => unknown>} */
const page = {
  now() {
    const now = performance.now();
    if (now < nextPoll) return now;
    nextPoll = now + POLL_MS;
    if (isWanted()) return now;
    nextPoll = Infinity;
    library.cancel();
    return now;
  },
  asset_size(name, length) {
    const asset = assets.get(text(name, length));
    if (!asset) throw new Missing(text(name, length));
    return asset.byteLength;
  },
  copy_asset(name, length, to) {
    const asset = new Uint8Array(assets.get(text(name, length)) ?? new ArrayBuffer(0));
    bytes(to, asset.length).set(asset);
  },
  send: (kind, at, length) => postMessage({ kind: MESSAGES[kind], text: text(at, length) }),
};

/** @type {(name: string, input: string) => void} */
function call(name, input) {
  library ??= new WebAssembly.Instance(module, { page }).exports;
  const encoded = new TextEncoder().encode(input);
  bytes(library.reserve(encoded.length), encoded.length).set(encoded);
  library[name]();
}

addEventListener("message", ({ data }) => {
  module ??= data.module;
  if (data.asset) assets.set(data.asset.name, data.asset.bytes);
  if (!data.question) return;
  [ticket, nextPoll] = [data.ticket, performance.now() + POLL_MS];
  try {
    for (const news of data.news) call("learn", news);
    call("ask", data.question);
    postMessage({ kind: "end" });
  } catch (error) {
    // It was left in the middle of a call.
    library = null;
    if (!(error instanceof Missing)) postMessage({ kind: "failure", text: String(error) });
    postMessage(error instanceof Missing ? { kind: "missing", text: error.message } : { kind: "end" });
  }
});
