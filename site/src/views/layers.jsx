/** The pictures that the stage can show, and the switch between those on offer. */

import { computed, effect, signal } from "@preact/signals";
import { render } from "preact";
import { byId } from "../lib/dom.js";
import { chosenLayer, hasInset, layer, layers } from "../state/views.js";
import { Button } from "../widgets/basics.jsx";
import { LoadFailure, lazy } from "../widgets/lazy.jsx";
import { mapLegend } from "./map/map.js";

/**
 * @typedef {object} View What a picture's module exports.
 * @property {import("preact").FunctionComponent} [Picture]
 * @property {() => string} [legend] The words under the picture.
 * @property {import("./slide.js").AsFigure} [asFigure] Makes the picture for a PNG, an SVG or a video.
 *
 * @typedef {object} Picture
 * @property {string} title
 * @property {() => Promise<View>} [load]
 * @property {string} [host] The picture whose element and module it shares.
 * @property {boolean} [zooms]
 * @property {number} [tools] How many places in the toolbar its own controls take.
 */

/** @type {Record<string, Picture>} */
export const PICTURES = {
  model: { title: "Model", load: () => import("./model/model.jsx") },
  map: { title: "Map", load: async () => ({ legend: mapLegend }), zooms: true },
  along: { title: "Along", load: () => import("./along.jsx"), zooms: true },
  basins: { title: "Basins", host: "map", zooms: true },
  surface: {
    title: "3-D",
    load: () => import("./surface/surface.jsx"),
    zooms: true,
    tools: 1,
  },
  curve: { title: "Curve", load: () => import("./curve/curve.jsx"), zooms: true },
  strip: { title: "Basins", host: "curve", zooms: true },
  modes: { title: "Directions", load: () => import("./modes/modes.jsx") },
  slice: { title: "Slice", host: "map", zooms: true, tools: 2 },
  search: { title: "φ(α)", load: () => import("./search/search.jsx") },
};

const shown = computed(() => PICTURES[layer.value].host ?? layer.value);
const views = signal(/** @type {Record<string, View>} */ ({}));

/** The words under the picture. */
export const legend = computed(() => views.value[shown.value]?.legend?.() ?? "");

const Choices = () =>
  layers.value.map((name) => (
    <Button
      key={name}
      value={name}
      aria-pressed={layer.value === name}
      onClick={() => (chosenLayer.value = name)}
    >
      {PICTURES[name].title}
    </Button>
  ));

/** @param {string} name */
async function loadPicture(name) {
  const host = byId(name);
  host.ariaBusy = "true";
  try {
    const view = (await PICTURES[name].load?.()) ?? {};
    if (view.Picture) render(<view.Picture />, host);
    views.value = { ...views.value, [name]: view };
  } catch (error) {
    console.error(error);
    render(<LoadFailure />, host);
  }
  host.ariaBusy = null;
}

/** On the map of a model's two parameters, a corner shows the model itself. */
const Inset = lazy(async () => (await import("./model/inset.jsx")).Inset);
const Corner = () => hasInset.value && <Inset />;

export function mountLayers() {
  render(<Corner />, byId("inset"));
  const begun = new Set();
  render(<Choices />, byId("layers"));
  effect(() => {
    byId("layers").hidden = layers.value.length < 2;
    for (const [name, { host }] of Object.entries(PICTURES)) {
      if (!host) byId(name).hidden = shown.value !== name;
    }
    if (!begun.has(shown.value)) loadPicture(shown.value);
    begun.add(shown.value);
  });
}
