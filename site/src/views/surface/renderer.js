/** Owns a WebGL context and everything in it. */

import { Scene, WebGLRenderer } from "three";
import { STRETCH } from "./camera.js";
import { surfaceMesh } from "./mesh.js";
import { trailLines } from "./trails.js";

/**
 * @import { FrameData } from "./surface.jsx"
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

  const [ground, trails] = [surfaceMesh(), trailLines()];
  const world = new Scene().add(ground.mesh, trails.group);
  world.scale.z = STRETCH;

  return {
    canvas,
    /** @type {(frameData: FrameData, wantedDensity: number) => void} */
    render(frameData, wantedDensity) {
      const { size, camera } = frameData.view;
      const density = Math.min(wantedDensity, MOST_PIXELS / size);
      if (canvas.width !== Math.floor(size * density) || renderer.getPixelRatio() !== density) {
        renderer.setDrawingBufferSize(size, size, density);
      }
      ground.update(frameData.ground, frameData.colors, frameData.outline, frameData.inks, density);
      trails.update(frameData.trails, frameData.step, size);
      renderer.render(world, camera);
    },
    dispose() {
      for (const part of [ground, trails, renderer]) part.dispose();
    },
  };
}
