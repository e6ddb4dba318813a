/** The pictures that the stage can show, and the switch between those on offer. */

import { computed, effect, signal } from "@preact/signals";
import { h, render } from "preact";
import { button, byId, el, setText } from "../lib/dom.js";
import { whenFirst } from "../lib/lazy.js";
import { hideWhile, rebuild, watch } from "../lib/reactive.js";
import { chosenLayer, layer, layers } from "../state/views.js";
import { mapLegend } from "./map/map.js";

/**
 * @typedef {object} View What a picture's module exports.
 * @property {(host: HTMLElement) => unknown} [mount]
 * @property {import("preact").FunctionComponent} [Picture]
 * @property {() => string} [legend] The words under the picture.
 * @property {import("./slide.js").AsFigure} [asFigure] To be saved.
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
  model: { title: "Model", load: () => import("./model/model.js") },
  map: { title: "Map", load: async () => ({ legend: mapLegend }), zooms: true },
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

/** @param {string} name */
function choice(name) {
  const choose = () => {
    chosenLayer.value = name;
  };
  const element = button(PICTURES[name].title, choose, { value: name });
  watch(() => {
    element.ariaPressed = String(layer.value === name);
  });
  return element;
}

/** @param {string} name */
function mountPicture(name) {
  const host = document.getElementById(name) ?? el("div", { id: name, className: name });
  byId("load-error").before(host);
  hideWhile(host, () => shown.value !== name);
  const { load } = PICTURES[name];
  if (!load) return;
  whenFirst(
    () => shown.value === name,
    host,
    async () => {
      const view = await load();
      await view.mount?.(host);
      if (view.Picture) render(h(view.Picture, null), host);
      views.value = { ...views.value, [name]: view };
    },
  );
}

export function mountLayers() {
  for (const [name, { host }] of Object.entries(PICTURES)) if (!host) mountPicture(name);
  rebuild(
    () => layers.value,
    (names) => byId("layers").replaceChildren(...names.map(choice)),
  );
  hideWhile(byId("layers"), () => layers.value.length < 2);
  effect(() => {
    setText(byId("legend"), views.value[shown.value]?.legend?.() ?? "");
  });
}
