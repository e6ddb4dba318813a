/** Mounts the Share button, the handling of dropped files, and embedding. */

import { byId } from "../lib/dom.js";
import { notice } from "../state/notice.js";
import { landscapeInfo } from "../state/scene.js";
import { mountEmbed } from "./embed.js";

/** @param {Promise<unknown>} work */
function reported(work) {
  work.catch((error) => {
    // A failed import is a TypeError, whose own words would mean nothing to a visitor.
    notice.value =
      error instanceof TypeError
        ? "That could not be loaded. Check the connection, and reload."
        : error.message;
  });
}

/** @param {File} file */
async function take(file) {
  if (/\.json$/i.test(file.name)) return (await import("./scene-file.js")).openScene(file);
  if (landscapeInfo.value.box === "network")
    return (await import("../state/network.js")).trainOnFile(file);
  if (landscapeInfo.value.box === "code")
    return (await import("../state/function.js")).readFunctionTable(file);
  return (await import("../state/tables.js")).readTable(file);
}

export function mountSharing() {
  mountEmbed();
  byId("share").onclick = () => reported(import("./dialog.jsx").then(({ share }) => share()));

  document.ondragover = (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  };
  document.ondrop = (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    reported(take(file));
  };
}
