/** On the map of a model's two parameters, a corner shows the model itself. */

import { render } from "preact";
import { byId } from "../lib/dom.js";
import { hasInset } from "../state/views.js";
import { lazy } from "../widgets/lazy.jsx";

const Inset = lazy(async () => (await import("./model/inset.jsx")).Inset);
const Corner = () => hasInset.value && <Inset />;

export function mountInset() {
  render(<Corner />, byId("inset"));
}
