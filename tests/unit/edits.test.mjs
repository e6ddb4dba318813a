import { deepEqual, equal } from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { answer, asked, settingsNow, slide, type, undoAll } from "./page.mjs";

const CHECK = "scenes.check";
const checked = async () => (await asked(CHECK)).map(({ scene }) => scene.balls[0].settings);

beforeEach(undoAll);

test("typed values are checked one at a time, each on top of the one before", async () => {
  const verdicts = [type({ lr: 0.5 }), type({ beta: 0.9 })];
  deepEqual(await checked(), [{ lr: 0.5, beta: 0 }]);
  deepEqual(settingsNow(), { lr: 0.01, beta: 0 });
  await answer(CHECK);
  deepEqual(await checked(), [{ lr: 0.5, beta: 0.9 }]);
  await answer(CHECK);
  deepEqual(await Promise.all(verdicts), ["", ""]);
  deepEqual(settingsNow(), { lr: 0.5, beta: 0.9 });
});

test("a refused value changes nothing, and does not hold up the next", async () => {
  const refused = type({ lr: -1 });
  type({ beta: 0.9 });
  await answer(CHECK, { error: { message: "It must be positive." } });
  await answer(CHECK);
  equal(await refused, "It must be positive.");
  deepEqual(settingsNow(), { lr: 0.01, beta: 0.9 });
});

test("a slider outdates the typed value that waits to set the same", async () => {
  type({ lr: 0.5 });
  slide({ lr: 0.02 });
  await answer(CHECK);
  equal(settingsNow().lr, 0.02);
});

test("a verdict on a scene that has since changed is asked for again", async () => {
  type({ lr: 0.5 });
  await checked();
  slide({ beta: 0.3 });
  await answer(CHECK);
  deepEqual(await checked(), [{ lr: 0.5, beta: 0.3 }]);
  await answer(CHECK);
  deepEqual(settingsNow(), { lr: 0.5, beta: 0.3 });
});
