/** Owns a WebGL context and everything in it. */

import { Scene, WebGLRenderer } from "three";
import { STRETCH } from "./camera.js";
import { groundMesh } from "./ground.js";
import { trailLines } from "./trails.js";

/**
 * @import { Sight } from "./surface.jsx"
 * @typedef {NonNullable<ReturnType<typeof openRenderer>>} Renderer
 */

/** Every graphics card can hold a picture this wide. */
const MOST_PIXELS = 4096;

/**
 * @param {HTMLCanvasElement} canvas
 * @returns Null without WebGL.
 */
export function openRenderer(canvas) {
  // Asked for here, since three.js would log an error on a refusal.
  const context = canvas.getContext("webgl2", { antialias: true });
  if (!context || context.isContextLost()) return null;
  const renderer = new WebGLRenderer({ canvas, context, alpha: true });
  renderer.setClearAlpha(0);
  renderer.setSize(1, 1, false);

  const [ground, trails] = [groundMesh(), trailLines()];
  const world = new Scene().add(ground.mesh, trails.group);
  world.scale.z = STRETCH;

  return {
    canvas,
    /** @type {(sight: Sight, wantedDensity: number) => void} */
    render(sight, wantedDensity) {
      const { size, camera } = sight.view;
      const density = Math.min(wantedDensity, MOST_PIXELS / size);
      if (canvas.width !== Math.floor(size * density) || renderer.getPixelRatio() !== density) {
        renderer.setDrawingBufferSize(size, size, density);
      }
      ground.update(sight.ground, sight.colors, sight.outline, sight.inks, density);
      trails.update(sight.trails, sight.step, size);
      renderer.render(world, camera);
    },
    dispose() {
      for (const part of [ground, trails, renderer]) part.dispose();
    },
  };
}
