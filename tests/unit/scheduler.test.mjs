import { deepEqual } from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as tick } from "node:timers/promises";
import { Scheduler } from "../../site/src/python/scheduler.js";

// Node's own channel would keep the process alive.
globalThis.MessageChannel = class {
  port1 = {};
  port2 = { postMessage: () => setImmediate(() => this.port1.onmessage()) };
};

const [PAUSE, DRAFT, FINAL, NEED] = [{}, { draft: {} }, { final: {} }, { need: "lab" }];

/** A worker whose Python answers a request with the messages that are its arguments. */
function worker(loadPack) {
  const [turns, posted] = [[], []];
  const begin = (name, args) => {
    const messages = JSON.parse(args);
    const next = () => {
      turns.push(name);
      const message = messages.shift();
      if (!message) throw new Error("A fault in Python");
      return { value: { toJs: () => [JSON.stringify(message), []], destroy() {} } };
    };
    return { next, destroy() {} };
  };
  const scheduler = new Scheduler((message) => posted.push(message));
  scheduler.start({ pyodide: { pyimport: () => ({ begin }) }, loadPack }, false);
  const add = (name, priority, messages, more) =>
    scheduler.add({
      id: 1,
      channel: name,
      name,
      priority,
      args: JSON.stringify(messages),
      ...more,
    });
  /** The names of the requests that have had a turn, once none is left to take. */
  async function rest() {
    for (let count = -1; count < turns.length; await tick().then(tick)) count = turns.length;
    return turns.join("");
  }
  return { scheduler, add, rest, posted };
}

test("the most urgent goes first, and equals take turns", async () => {
  const { add, rest } = worker();
  add("a", 1, [PAUSE, PAUSE, FINAL]);
  add("b", 1, [PAUSE, FINAL]);
  add("c", 2, [PAUSE, FINAL]);
  deepEqual(await rest(), "ccababa");
});

test("a request steps back once it has sent a draft", async () => {
  const { add, rest } = worker();
  add("a", 3, [PAUSE, DRAFT, FINAL], { afterDraft: 1 });
  add("b", 2, [PAUSE, FINAL]);
  deepEqual(await rest(), "aabba");
});

test("a request supersedes the one on its channel, and a cancelled one never runs", async () => {
  const { scheduler, add, rest } = worker();
  add("a", 1, [FINAL]);
  add("b", 1, [FINAL], { channel: "a" });
  add("c", 1, [FINAL]);
  scheduler.cancel("c");
  deepEqual(await rest(), "b");
});

for (const [who, id, meanwhile, inTheEnd] of [
  ["a request", 1, "ab", "aba"],
  ["a briefing", 0, "a", "aab"],
]) {
  test(`while ${who} waits for a pack, others ${id ? "go on" : "wait too"}`, async () => {
    let arrive;
    const pack = new Promise((resolve) => {
      arrive = resolve;
    });
    const { add, rest } = worker(() => pack);
    add("a", 2, [NEED, FINAL], { id });
    add("b", 1, [FINAL]);
    deepEqual(await rest(), meanwhile);
    arrive();
    deepEqual(await rest(), inTheEnd);
  });
}

test("a fault ends its own request with an error, and no other", async (t) => {
  t.mock.method(console, "error", () => {});
  const { add, rest, posted } = worker();
  add("a", 2, [], { id: 1 });
  add("b", 1, [FINAL], { id: 2 });
  await rest();
  const replies = posted.map(({ id, text }) => `${id} ${Object.keys(JSON.parse(text))}`);
  deepEqual(replies, ["1 error", "2 final"]);
});
