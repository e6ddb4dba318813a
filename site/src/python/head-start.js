// Inlined in the page's head, so that Python starts while the rest is fetched and laid out.

import { launchAhead } from "./launch.js";

launchAhead();

// On a slow connection Go shows before its script has loaded. views/loading.js repeats the press.
addEventListener("click", ({ target }) => {
  if (target instanceof HTMLElement && target.id === "go" && !target.onclick) {
    target.dataset.pressedEarly = "";
  }
});
