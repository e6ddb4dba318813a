import { deepEqual, equal } from "node:assert/strict";
import { beforeEach, test } from "node:test";
import * as page from "./page.mjs";

const { answer, asked, redo, reshape, sceneNow, settingsNow, slide, type, undo } = page;

beforeEach(page.undoAll);

test("Undo and Redo go back and forth, and a new edit ends the way forward", () => {
  slide({ lr: 0.02 });
  slide({ beta: 0.5 });
  undo();
  deepEqual(settingsNow(), { lr: 0.02, beta: 0 });
  redo();
  deepEqual(settingsNow(), { lr: 0.02, beta: 0.5 });
  undo();
  slide({ lr: 0.03 });
  redo();
  deepEqual(settingsNow(), { lr: 0.03, beta: 0 });
});

test("a drag is one step, and a pause begins another", (t) => {
  const clock = t.mock.method(performance, "now", () => 0);
  for (const lr of [0.02, 0.03, 0.04]) slide({ lr });
  clock.mock.mockImplementation(() => 5000);
  slide({ lr: 0.05 });
  undo();
  equal(settingsNow().lr, 0.04);
  undo();
  equal(settingsNow().lr, 0.01);
});

test("Undo drops a typed value that waits for Python, and keeps the edit before it", async () => {
  slide({ beta: 0.5 });
  const verdict = type({ lr: 0.5 });
  undo();
  equal(await verdict, "");
  await answer("scenes.check");
  deepEqual(settingsNow(), { lr: 0.01, beta: 0.5 });
  undo();
  equal(settingsNow().beta, 0);
});

test("of two values that wait, Undo drops the later", async () => {
  type({ lr: 0.5 });
  type({ beta: 0.9 });
  undo();
  await answer("scenes.check");
  await answer("scenes.check");
  deepEqual(settingsNow(), { lr: 0.5, beta: 0 });
});

test("a waiting value that a slider has outdated costs no Undo", async () => {
  type({ lr: 0.5 });
  slide({ lr: 0.02 });
  undo();
  await answer("scenes.check");
  equal(settingsNow().lr, 0.01);
});

test("Undo drops a change of shape that waits, and lets an earlier one through", async () => {
  slide({ beta: 0.5 });
  for (const kappa of [10, 20]) reshape(() => ({ kappa }));
  await asked("landscape.describe");
  undo();
  const spec = { kind: "valley", kappa: 10 };
  await answer("landscape.describe", { final: { ...page.landscapeInfo, spec } });
  deepEqual(await asked("landscape.describe"), []);

  reshape(() => ({ kappa: 30 }));
  equal((await asked("landscape.describe")).length, 1);
  undo();
  deepEqual(await asked("landscape.describe"), []);
  deepEqual([sceneNow().landscape.kappa, settingsNow().beta], [10, 0.5]);
});

test("another table with the same x replaces the data, and Undo outlasts the notice", () => {
  const described = { landscapeInfo: { ...page.landscapeInfo, rows: 2 } };
  const fit = (y) => ({ kind: "fit", model: "a + b x", data: [[1, 2], y] });
  for (const y of [
    [3, 4],
    [5, 6],
  ]) {
    page.edits.apply({ change: (old) => ({ ...old, landscape: fit(y) }), described });
  }
  deepEqual(page.replaced.value, ["data"]);
  slide({ lr: 0.02 });
  undo();
  equal(page.canUndo.value, true);
  undo();
  deepEqual(sceneNow().landscape, fit([3, 4]));
});

test("a ball that goes is named only if the visitor tuned it", () => {
  const [ball] = sceneNow().balls;
  const swapFor = (number) =>
    page.edits.apply({ change: (old) => ({ ...old, balls: [{ ...ball, number }] }) });
  swapFor(2);
  swapFor(1);
  deepEqual(page.replaced.value, []);
  slide({ beta: 0.5 });
  swapFor(2);
  deepEqual(page.replaced.value, ["settings for Momentum"]);
});
