/** The surface in WebGL: Python's mesh in the map's colors, with contours. */

import {
  BufferAttribute,
  BufferGeometry,
  Color,
  DataTexture,
  DoubleSide,
  LinearFilter,
  Mesh,
  ShaderMaterial,
} from "three";
import { frameOf } from "../map/frame.js";
import { drawRegion } from "../map/region.js";

/**
 * @import { Ground, RegionOutline, SurfaceColors } from "../../types.js"
 * @import { Inks } from "../../lib/appearance.js"
 */

const OVERLAY = { side: 512, density: 2, window: { center: [0, 0], halfWidth: 1 } };

/**
 * The map's picture of the constraints, or one clear pixel.
 * @param {RegionOutline | null} outline
 * @param {Inks} inks
 */
function overlayOf(outline, inks) {
  const { side, density, window } = OVERLAY;
  const pixels = outline ? side * density : 1;
  const canvas = Object.assign(document.createElement("canvas"), { width: pixels, height: pixels });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(density, density);
  drawRegion(context, frameOf(window, side), outline, window, inks);
  const { data } = context.getImageData(0, 0, pixels, pixels);
  const smooth = { magFilter: LinearFilter, minFilter: LinearFilter, needsUpdate: true };
  return Object.assign(new DataTexture(new Uint8Array(data.buffer), pixels, pixels), smooth);
}

const vertexShader = `
  varying vec3 place;
  varying vec3 facing;
  void main() {
    place = position;
    facing = normalize(normalMatrix * normal);
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  }`;

const fragmentShader = `
  uniform sampler2D palette;
  uniform sampler2D overlay;
  uniform vec3 ink;
  uniform float density;
  uniform float exposure;
  varying vec3 place;
  varying vec3 facing;
  const vec3 SUN = normalize(vec3(-0.62, 0.62, 0.48));
  const float CONTOURS = 25.0;

  void main() {
    float sun = dot(normalize(facing), SUN);
    float light = gl_FrontFacing ? 0.12 + 0.48 * sun : 0.14 - 0.3 * sun;
    vec3 color = exposure * texture2D(palette, vec2(light, place.z)).rgb;

    float level = place.z * CONTOURS;
    float perPixel = max(length(vec2(dFdx(level), dFdy(level))), 1e-6);
    float pixelsAway = abs(fract(level) - 0.5) / perPixel;
    float line = clamp(0.45 * density + 0.5 - pixelsAway, 0.0, 1.0);
    // Lines that crowd together fade, rather than shimmer.
    line *= 1.0 - smoothstep(0.15, 0.45, perPixel * density);

    vec4 laid = texture2D(overlay, vec2(0.5) + vec2(0.5, -0.5) * place.xy);
    color = mix(color, laid.rgb, laid.a);

    vec2 toRim = (1.0 - abs(place.xy)) / max(fwidth(place.xy), 1e-6);
    float rim = clamp(density + 0.3 - min(toRim.x, toRim.y), 0.0, 1.0);
    gl_FragColor = vec4(mix(color, ink, max(0.22 * line, 0.4 * rim)), 1.0);
  }`;

export function surfaceMesh() {
  const uniforms = {
    palette: { value: new DataTexture() },
    overlay: { value: new DataTexture() },
    ink: { value: new Color() },
    density: { value: 1 },
    exposure: { value: 1 },
  };
  const material = new ShaderMaterial({
    uniforms,
    vertexShader,
    fragmentShader,
    side: DoubleSide,
    // Pushed back a little, so that a trail lying on the surface counts as in front of it.
    polygonOffset: true,
    polygonOffsetFactor: 3,
    polygonOffsetUnits: 4000,
  });
  const mesh = new Mesh(new BufferGeometry(), material);
  mesh.frustumCulled = false;
  /** @type {{ ground?: Ground, colors?: SurfaceColors, outline?: RegionOutline | null }} */
  let shown = {};

  return {
    mesh,
    /** @type {(ground: Ground, colors: SurfaceColors, outline: RegionOutline | null, inks: Inks, density: number) => void} */
    update(ground, colors, outline, inks, density) {
      if (ground !== shown.ground) {
        mesh.geometry.dispose();
        mesh.geometry = new BufferGeometry()
          .setAttribute("position", new BufferAttribute(ground.points, 3))
          .setAttribute("normal", new BufferAttribute(ground.normals, 3))
          .setIndex(new BufferAttribute(new Uint32Array(ground.triangles.buffer), 1));
      }
      if (colors !== shown.colors) {
        const { pixels, shades } = colors;
        uniforms.palette.value.dispose();
        uniforms.palette.value = Object.assign(
          new DataTexture(pixels, shades, pixels.length / 4 / shades),
          { magFilter: LinearFilter, minFilter: LinearFilter, needsUpdate: true },
        );
      }
      if (outline !== shown.outline) {
        uniforms.overlay.value.dispose();
        uniforms.overlay.value = overlayOf(outline, inks);
      }
      shown = { ground, colors, outline };
      uniforms.ink.value.set(inks.ink).convertLinearToSRGB();
      uniforms.density.value = density;
      // In the dark theme the lowest colors would merge with the page, so they are brightened.
      uniforms.exposure.value = inks.theme === "dark" ? 1.3 : 1;
    },
    dispose() {
      const textures = [uniforms.palette.value, uniforms.overlay.value];
      for (const part of [mesh.geometry, material, ...textures]) part.dispose();
    },
  };
}
