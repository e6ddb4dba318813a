// The page's state without a browser: a small catalog, and a Python whose replies a test gives.

import { setImmediate as tick } from "node:timers/promises";

const slider = (label, suggested) => ({ widget: "slider", label, symbol: "", suggested });

export const landscapeInfo = {
  spec: { kind: "valley", kappa: 100 },
  names: ["x", "y"],
  window: { center: [0, 0], halfWidth: 2 },
  pictures: ["map"],
  racers: ["Momentum"],
  offered: ["Momentum"],
  refusals: {},
  start: [1, 1],
  shape: {},
  noise: { high: 1 },
  steps: { usual: 100, most: 1000 },
  methods: { Momentum: { lr: slider("step size", 0.01), beta: slider("momentum", 0) } },
};
const settings = { lr: 0.01, beta: 0 };
const ball = {
  number: 1,
  method: "Momentum",
  settings,
  start: null,
  changes: [],
  schedule: null,
  batch: null,
  shuffle: false,
};
const scene = {
  landscape: landscapeInfo.spec,
  balls: [ball],
  start: [1, 1],
  noise: 0,
};
const written = {
  catalog: {
    scene: { ...scene, max_steps: 100 },
    landscapes: [landscapeInfo],
    exampleFunction: { kind: "stored_function" },
    methods: { Momentum: { title: "Momentum" } },
    contents: { model: "model", data: "data" },
    mostBalls: 2,
  },
  recording: { exchanges: [], buffers: [] },
};
globalThis.document = {
  getElementById: (id) => ({ textContent: JSON.stringify(written[id] ?? {}) }),
};

const { python } = await import("../../site/src/python/ask.js");
const { FIRST_SETUP, setup } = await import("../../site/src/state/scene.js");

let unanswered = [];
python.send = (request, listen) => unanswered.push({ ...request, listen });
python.cancel = (channel) => {
  unanswered = unanswered.filter((request) => request.channel !== channel);
};

export const edits = await import("../../site/src/state/edits.js");
export const { reshape } = await import("../../site/src/state/landscape.js");
export const { canUndo, redo, replaced, undo } = await import("../../site/src/state/undo.js");

export const sceneNow = () => setup.value.scene;
export const settingsNow = () => sceneNow().balls[0].settings;
export const slide = (values) => edits.apply(edits.retune(1, values));
export const type = (values) => edits.propose(edits.retune(1, values));

/** The arguments of the unanswered requests of this name. */
export async function asked(name) {
  await tick();
  return unanswered.filter((one) => one.name === name).map(({ args }) => JSON.parse(args));
}

/** Answer the oldest request of this name. */
export async function answer(name, reply = { final: {} }) {
  await tick();
  const request = unanswered.find((one) => one.name === name);
  python.cancel(request.channel);
  request.listen(reply);
  await tick();
}

export function undoAll() {
  while (sceneNow() !== FIRST_SETUP.scene) {
    const before = setup.value;
    undo();
    if (setup.value === before) throw new Error("Undo did not lead back to the first scene.");
  }
}
