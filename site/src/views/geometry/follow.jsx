/** Following the step: the view zooms and moves so that each step fills it. */

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { useOwned } from "../../lib/hooks.js";
import { same } from "../../lib/reactive.js";
import { around, holds } from "../../lib/windows.js";
import { geometry } from "../../state/closeup.js";
import { closestAt, lookAt, viewport } from "../../state/views.js";
import { Button } from "../../widgets/basics.jsx";
import { extentOf, legibleFactor } from "./extent.js";

/** @import { MapWindow } from "../../types.js" */

/** The view that following last chose, or null while it is off. */
const followed = signal(/** @type {MapWindow | null} */ (null));

const axes = computed(() => viewport.value.center.length);
const extent = computed(() => geometry.value && extentOf(geometry.value, axes.value));

/** Move the view only if the step leaves it or is too small to read, since every move disorients. */
function keepInView() {
  if (!extent.value?.reach) return;
  const [{ points }, now] = [extent.value, viewport.value];
  const { center, halfWidth: snug } = around(points, 0.6);
  const halfWidth = Math.max(snug, closestAt(center));
  const isLegible = legibleFactor(extent.value.reach, now) === 1;
  const isInside = holds({ ...now, halfWidth: 0.8 * now.halfWidth }, points);
  if (!Number.isFinite(halfWidth) || (isInside && isLegible && now.halfWidth < 2 * halfWidth))
    return;
  batch(() => {
    lookAt({ center, halfWidth });
    followed.value = viewport.value;
  });
}

const isOn = computed(() => followed.value !== null);

const isOffered = computed(() => {
  const { reach = 0, tips = [] } = extent.value ?? {};
  const wouldHelp = legibleFactor(reach, viewport.value) > 1 || !holds(viewport.value, tips);
  return reach > 0 && (isOn.value || wouldHelp);
});

function follow() {
  effect(() => {
    if (isOn.value && extent.value) untracked(keepInView);
  });
  effect(() => {
    // Following stops when the visitor moves the view.
    if (!same(viewport.value, followed.peek())) followed.value = null;
  });
}

function toggle() {
  if (followed.value) lookAt(null);
  followed.value = followed.value ? null : viewport.value;
}

export function FollowButton() {
  useOwned(follow);
  return (
    <Button id="follow" class="follow" hidden={!isOffered.value} onClick={toggle}>
      {isOn.value ? "Stop following" : "Follow the step"}
    </Button>
  );
}
