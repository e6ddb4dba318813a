// What the sandbox may answer. Visitors' code can forge any reply, so each is rebuilt from the
// parts that are listed here, at the sizes that the views expect.

import * as v from "valibot";

/**
 * @import { Reply } from "./engine.js"
 * @import { Order } from "./scheduler.js"
 */

const text = (most = 600) =>
  v.pipe(
    v.string(),
    v.transform((whole) => whole.slice(0, most)),
  );
const finite = v.pipe(v.number(), v.finite());
const within = (/** @type {number} */ low, /** @type {number} */ high) =>
  v.pipe(finite, v.minValue(low), v.maxValue(high));
const count = (/** @type {number} */ most) => v.pipe(within(0, most), v.integer());
const list = (/** @type {v.GenericSchema} */ item, /** @type {number} */ most) =>
  v.pipe(v.array(item), v.maxLength(most));
const floats = (/** @type {number} */ length) => v.pipe(v.instance(Float64Array), v.length(length));
const floatsUpTo = (/** @type {number} */ most) =>
  v.pipe(v.instance(Float64Array), v.minLength(1), v.maxLength(most));
const bytes = (/** @type {number} */ length) => v.pipe(v.instance(Uint8Array), v.length(length));
const pointIn = (/** @type {{ start: number[] }} */ scene) =>
  v.pipe(v.array(finite), v.length(scene.start.length));
/** Theory knows nothing of a visitor's method. */
const absent = v.pipe(
  v.optional(v.unknown(), null),
  v.transform(() => null),
);

const name = v.pipe(v.string(), v.regex(/^(?!__)[\p{ID_Start}_]\p{ID_Continue}{0,59}$/u));
const byName = (/** @type {v.GenericSchema} */ item) =>
  v.pipe(v.record(name, item), v.maxEntries(24));
const value = v.union([
  finite,
  v.boolean(),
  v.null(),
  v.pipe(v.string(), v.regex(/^\P{C}{0,60}$/u)),
]);

const size = within(-1e150, 1e150);
const slider = v.pipe(
  v.object({
    widget: v.literal("slider"),
    label: text(60),
    symbol: text(12),
    synonym: text(30),
    folded: v.boolean(),
    low: size,
    high: size,
    suggested: finite,
    step: v.nullable(size),
    nudge: v.nullable(size),
    onlyWith: v.nullable(v.pipe(v.tupleWithRest([name], value), v.maxLength(9))),
  }),
  v.check(({ low, high, step, nudge }) => {
    const fits = (/** @type {number} */ gap) =>
      (high - low) / gap >= 1 && (high - low) / gap <= 1e4;
    if (step === null) return nudge === null && low > 1e-150 && high >= 2 * low;
    return step > 0 && fits(step) && fits(nudge ?? step);
  }),
);
const choice = v.object({
  widget: v.picklist(["choice", "switch"]),
  label: text(80),
  folded: v.boolean(),
  suggested: value,
  options: list(v.object({ value, label: text(80) }), 24),
});

/** Besides two for each variable. */
const MOST_COLUMNS = 64;

const status = v.picklist([
  "arrived",
  "left",
  "stationary",
  "stalled",
  "ended",
  "stopped",
  "undefined",
]);

const finish = (/** @type {{ max_steps: number }} */ scene) =>
  v.object({
    status,
    brief: text(60),
    settled: v.nullable(count(scene.max_steps)),
    trapped: v.boolean(),
    loss: v.nullable(finite),
    extras: list(text(20), 3),
    evaluations: count(1e12),
  });

/** @type {(args: any, reply: any) => v.GenericSchema} */
function run({ scene }, { steps }) {
  const [each, pairs] = [floats(steps + 1), floats(2 * steps + 2)];
  return v.object({
    steps: count(scene.max_steps),
    path: floats(scene.start.length * (steps + 1)),
    loss: each,
    heldOut: v.optional(each),
    epoch: v.nullable(within(1e-9, 1e9)),
    height: each,
    distance: each,
    slope: each,
    cost: v.pipe(
      each,
      v.check((all) => all.every((n, k) => n >= (all[k - 1] ?? 0) && n < 1e12)),
    ),
    corners: v.nullable(v.strictTuple([pointIn(scene), pointIn(scene)])),
    shifted: bytes(steps + 1),
    curve: v.optional(v.object({ points: pairs, slopes: each, curvatures: v.nullable(each) })),
    ending: v.nullable(
      v.object({
        status,
        sentence: text(200),
        brief: text(60),
        evaluations: text(80),
        spent: text(40),
        explanation: text(),
        finish: v.nullable(finish(scene)),
        remedy: v.nullable(
          v.object({
            label: text(),
            // A visitor's code may change its own ball's settings and the budget of steps, no more.
            scene: v.object({ max_steps: v.optional(v.pipe(v.number(), v.integer())) }),
            settings: byName(finite),
          }),
        ),
      }),
    ),
  });
}

/** @type {(args: any, reply: any) => v.GenericSchema} */
function tuningMap({ names }, { axes }) {
  const cells = axes[0].values.length * (axes[1]?.values.length ?? 1);
  const ticks = list(v.strictTuple([within(-1, 2), text(20)]), 20);
  const values = v.pipe(
    floatsUpTo(256),
    v.check((all) => all.length > 1 && all.every(Number.isFinite)),
  );
  const axis = (/** @type {string} */ asked) => v.object({ name: v.literal(asked), values, ticks });
  const coloring = v.object({
    label: text(60),
    ticks,
    tone: floats(cells),
    pixels: bytes(4 * cells),
  });
  const kind = v.object({ label: text(60), color: v.pipe(v.string(), v.hexColor()) });
  return v.object({
    axes: v.strictTuple(names.map(axis)),
    colorings: v.object({ steps: coloring, loss: coloring }),
    suggested: v.picklist(["steps", "loss"]),
    best: text(),
    partial: v.boolean(),
    bar: bytes(4 * 64),
    unfinished: v.strictTuple([kind, kind, kind]),
    cells: v.object({
      unfinished: v.pipe(
        bytes(cells),
        v.check((kinds) => kinds.every((index) => index < 3)),
      ),
      steps: floats(cells),
      settled: floats(cells),
      loss: floats(cells),
    }),
    theory: absent,
  });
}

/** @type {Record<string, (args: any, reply: any) => v.GenericSchema>} */
const SHAPES = {
  "rolling.roll": run,
  "rolling.rows": ({ scene, count }, { labels }) =>
    v.object({
      labels: v.pipe(list(text(300), 2 * scene.start.length + MOST_COLUMNS), v.minLength(1)),
      values: v.pipe(v.instance(Float64Array), v.maxLength(count * labels.length)),
      note: text(),
    }),
  "closeup.inspect": ({ step }) =>
    v.object({
      step: count(step),
      at: floats(2),
      shapes: list(
        v.object({
          kind: v.picklist(["points", "path", "polygon", "arrow"]),
          role: v.picklist(["step", "part", "trial", "refused", "model", "region", "guide"]),
          label: text(40),
          points: v.pipe(
            floatsUpTo(1000),
            v.check(({ length }) => length % 2 === 0),
          ),
        }),
        40,
      ),
      headline: text(60),
      sentence: text(),
      rows: list(v.strictTuple([text(60), text(200)]), 40),
      facts: list(v.strictTuple([text(60), text(200)]), 40),
      isLast: v.boolean(),
    }),
  "closeup.offsets": ({ scene }) =>
    v.object({
      directions: list(
        v.object({ caption: text(80), offset: floatsUpTo(scene.max_steps + 1), envelope: absent }),
        2,
      ),
    }),
  "searching.profile": (_, { plot }) => {
    const alphas = v.pipe(
      v.instance(Float64Array),
      v.maxLength(1000),
      v.check((all) => all.every((alpha) => alpha >= 0 && alpha < Infinity)),
    );
    return v.object({
      sentence: text(),
      plot: v.nullable(
        v.object({
          label: text(30),
          start: text(40),
          reach: within(1e-300, 1e300),
          curve: floatsUpTo(400),
          limits: v.strictTuple([finite, finite]),
          slope: finite,
          demanded: v.nullable(finite),
          acceptable: alphas,
          trials: v.pipe(
            alphas,
            v.check((all) => !all.includes(0)),
          ),
          rises: floats(plot?.trials.length),
          taken: v.nullable(count(1000)),
        }),
      ),
    });
  },
  "theory.compare": () =>
    v.object({
      scope: absent,
      rows: v.fallback(list(v.never(), 0), []),
      notes: list(text(), 6),
      best: absent,
      lines: absent,
      floor: absent,
    }),
  "theory.sharpness": ({ scene }) =>
    v.object({ curvature: floatsUpTo(scene.max_steps + 1), limit: absent, label: text(80) }),
  "slice.plane": ({ scene }) => {
    const place = v.strictTuple([size, size]);
    const vector = pointIn(scene);
    return v.object({
      plane: v.object({ origin: vector, directions: v.strictTuple([vector, vector]) }),
      window: v.object({ center: place, halfWidth: within(1e-150, 1e150) }),
      axes: v.strictTuple([text(60), text(60)]),
      minima: list(v.object({ at: place, lowest: v.boolean() }), 500),
      saddles: list(place, 500),
      label: text(60),
      caption: text(),
    });
  },
  "slice.directions": ({ scene }, { steps }) => {
    const table = floats(steps.length * scene.start.length);
    const all = (/** @type {number} */ low, /** @type {number} */ high) =>
      v.check((/** @type {Float64Array<ArrayBuffer>} */ values) =>
        values.every((x) => x >= low && x <= high),
      );
    return v.object({
      curvatures: v.pipe(floats(scene.start.length), all(Number.MIN_VALUE, Number.MAX_VALUE)),
      steps: v.pipe(floatsUpTo(401), all(0, scene.max_steps)),
      errors: table,
      limits: v.strictTuple([within(-400, 400), within(-400, 400)]),
      measured: table,
      rates: absent,
      envelopes: absent,
      caption: text(),
    });
  },
  "tuning.tuning_map": tuningMap,
  "tuning.tune": ({ scene }) =>
    v.object({
      share: within(0, 1),
      settings: v.optional(byName(finite)),
      best: v.optional(text(200)),
      results: v.optional(v.object({ step: text(200), evaluation: text(200) })),
      good: v.optional(text(80)),
      finish: v.optional(finish(scene)),
      method: v.optional(text()),
    }),
  "ensembles.basins": ({ scene }, { pixels }) => {
    const side = Math.min(512, Math.max(1, Math.round(Math.sqrt(pixels.length / 4))));
    const starts = scene.start.length > 1 ? side * side : Math.min(2048, pixels.length >> 2 || 1);
    return v.object({ pixels: bytes(4 * starts), legend: text() });
  },
  "ensembles.cloud": (_, { members, steps }) =>
    v.object({
      members: count(300),
      withOutline: text(),
      withoutOutline: text(),
      steps: floatsUpTo(1100),
      frames: floats(2 * members * steps.length),
      outlines: list(v.never(), 0),
      outlineOf: floats(steps.length),
      inside: floats(steps.length),
    }),
  "code.describe": () =>
    v.object({ title: text(40), controls: byName(v.union([slider, choice])), isLoop: v.boolean() }),
  "code.check": () => v.object({}),
  "attempts.judge": () => v.object({ score: v.nullable(finite), text: text(), met: v.boolean() }),
  "code.printed": () => v.object({ text: text(10_000) }),
  "slips.compare": ({ scene, method }) =>
    v.object({
      step: v.nullable(count(scene.max_steps)),
      verdict: text(),
      cause: text(),
      variables: list(text(60), 2),
      positions: list(list(text(30), 2), 2),
      notes: list(text(), 4),
      // The page's own Python checks these before the ball joins the race.
      rival: v.object({
        method: v.literal(method),
        settings: byName(value),
        changes: list(v.object({ step: count(1e6), settings: byName(value) }), 5000),
        schedule: v.nullable(
          v.object({
            shape: text(20),
            length: count(1e6),
            warmup: count(1e6),
            final: v.number(),
            power: v.number(),
          }),
        ),
      }),
    }),
};

const refusal = v.object({
  message: text(),
  line: v.nullish(count(20_000)),
  unsuited: v.optional(v.boolean()),
});

/** Each draft redraws a view, so an order gets only so many. The search's are a mere number. */
const MOST_DRAFTS = 12;
/** @type {WeakMap<Order, number>} */
const draftsHeard = new WeakMap();

/**
 * The reply as the views may see it. Throws if it is not what the order asks for.
 * @param {Order} order
 * @param {any} reply
 * @returns {Reply}
 */
export function screened(order, { draft, final, error }) {
  const options = { abortEarly: true };
  if (error) return { error: v.parse(refusal, error, options) };
  if (!final && !draft) return {};
  const shape = SHAPES[order.name](JSON.parse(order.args), final || draft);
  const checked = v.parse(shape, final || draft, options);
  if (final) return { final: checked };
  if (order.name === "tuning.tune") return { draft: { share: draft.share } };
  draftsHeard.set(order, (draftsHeard.get(order) ?? 0) + 1);
  return Number(draftsHeard.get(order)) <= MOST_DRAFTS ? { draft: checked } : {};
}
