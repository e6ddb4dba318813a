/** The paths on the graphics card: real iterates joined by straight lines. */

import {
  BufferAttribute,
  BufferGeometry,
  Color,
  DoubleSide,
  Group,
  Mesh,
  ShaderMaterial,
} from "three";
import { ballColor } from "../../lib/appearance.js";
import { CLEAR_LENGTH, RECEDED, RECENT_STEPS } from "../map/strokes.js";

/** @import { Trail } from "./requests.js" */

export const TRAIL_WIDTH = 1.8;
export const OPACITY_WHEN_HIDDEN = 0.42;

/** About half a pixel. An iterate this near the last one drawn would add nothing. */
const SHORTEST = 0.002;

// WebGL's own lines are one pixel wide, and three.js's wide ones take seconds to draw without a
// graphics card. So each segment is a ribbon of four corners, which this cuts at the walls and widens.
const vertexShader = `
  attribute vec3 end;
  uniform float width;
  uniform vec2 scribble; // The first and last ribbon of the part that is drawn as a haze.
  uniform vec2 strengths; // Of the line, and of the haze.
  varying float strength;
  vec4 project(float share) {
    return projectionMatrix * modelViewMatrix * vec4(mix(position, end, share), 1.0);
  }
  void main() {
    vec2 run = end.xy - position.xy;
    run += vec2(equal(run, vec2(0.0))) * 1e-9;
    vec2 low = (-1.0 - position.xy) / run, high = (1.0 - position.xy) / run;
    vec2 ins = min(low, high), outs = max(low, high);
    float enter = max(0.0, max(ins.x, ins.y)), leave = min(1.0, min(outs.x, outs.y));
    vec4 a = project(enter), b = project(leave);
    vec2 along = normalize(b.xy / b.w - a.xy / a.w + 1e-9);

    bool atEnd = (gl_VertexID & 2) != 0, onLeft = (gl_VertexID & 1) != 0;
    vec2 corner = (atEnd ? 0.3 : -0.3) * along + (onLeft ? 1.0 : -1.0) * vec2(-along.y, along.x);
    float ribbon = float(gl_VertexID / 4);
    bool isHaze = ribbon >= scribble.x && ribbon < scribble.y;
    strength = isHaze ? strengths.y : strengths.x;
    gl_Position = atEnd ? b : a;
    gl_Position.xy += corner * (isHaze ? 0.5 : 1.0) * width * gl_Position.w;
    if (enter >= leave) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
  }`;

const fragmentShader = `
  uniform vec3 color;
  uniform float opacity;
  varying float strength;
  void main() {
    gl_FragColor = vec4(color, opacity * strength);
  }`;

const TRIANGLES = [0, 1, 2, 2, 1, 3];

/**
 * Make a path's ribbons, and count how many are drawn by each step.
 * @param {Float32Array} points
 */
function ribbonsOf(points) {
  const drawnBy = new Uint32Array(points.length / 3);
  const [starts, ends] = [0, 1].map(() => new Float32Array(4 * points.length));
  const corners = new Uint32Array(2 * points.length);
  // The floor is 2 wide.
  let [from, count, clear, left] = [0, 0, 0, 2 * CLEAR_LENGTH];
  for (let to = 3; to < points.length; to += 3) {
    let length = 0;
    for (let axis = 0; axis < 3; axis += 1) {
      length += Math.abs(points[to + axis] - points[from + axis]);
    }
    if (length >= SHORTEST) {
      for (let i = 0; i < 12; i += 1) {
        starts[12 * count + i] = points[from + (i % 3)];
        ends[12 * count + i] = points[to + (i % 3)];
      }
      for (let i = 0; i < 6; i += 1) corners[6 * count + i] = 4 * count + TRIANGLES[i];
      count += 1;
      if (left > 0) clear = count;
      left -= Math.min(length, 1 / 6);
    }
    if (length >= SHORTEST || Number.isNaN(length)) from = to;
    drawnBy[to / 3] = count;
  }
  const geometry = new BufferGeometry()
    .setAttribute("position", new BufferAttribute(starts.slice(0, 12 * count), 3))
    .setAttribute("end", new BufferAttribute(ends.slice(0, 12 * count), 3))
    .setIndex(new BufferAttribute(corners.slice(0, 6 * count), 1));
  return { points, geometry, drawnBy, clear };
}

/** One ball's line. It is drawn twice: faintly through the surface, and fully where in sight. */
function trailLine() {
  const uniforms = {
    color: { value: new Color() },
    width: { value: 0 },
    scribble: { value: [0, 0] },
    strengths: { value: [1, 1] },
  };
  const passes = [OPACITY_WHEN_HIDDEN, 1].map((opacity) => {
    const material = new ShaderMaterial({
      uniforms: { ...uniforms, opacity: { value: opacity } },
      vertexShader,
      fragmentShader,
      side: DoubleSide,
      transparent: true,
      depthTest: opacity === 1,
      depthWrite: false,
    });
    return Object.assign(new Mesh(undefined, material), { frustumCulled: false });
  });
  /** @type {ReturnType<typeof ribbonsOf> | undefined} */
  let shown;

  return {
    passes,
    /** @type {(trail: Trail, step: number, size: number) => void} */
    update({ number, points, selected }, step, size) {
      if (shown?.points !== points) {
        shown?.geometry.dispose();
        shown = ribbonsOf(points);
      }
      const { geometry, drawnBy, clear } = shown;
      const last = Math.min(step, drawnBy.length - 1);
      const count = drawnBy[last];
      geometry.setDrawRange(0, TRIANGLES.length * count);
      for (const [index, pass] of passes.entries()) {
        // Only the selected trail shows through the surface, which halves the work in a race.
        const visible = count > 0 && (selected || index > 0);
        Object.assign(pass, { geometry, visible, renderOrder: index + 2 * Number(selected) });
      }
      uniforms.scribble.value = [clear, drawnBy[Math.max(last - RECENT_STEPS, 0)]];
      uniforms.strengths.value = selected ? [1, 0.12] : [RECEDED, 0.015];
      uniforms.color.value.set(ballColor(number)).convertLinearToSRGB();
      uniforms.width.value = (selected ? TRAIL_WIDTH : 1.3) / size;
    },
    dispose() {
      shown?.geometry.dispose();
      for (const pass of passes) pass.removeFromParent().material.dispose();
    },
  };
}

export function trailLines() {
  const group = new Group();
  /** @type {ReturnType<typeof trailLine>[]} */
  const lines = [];

  /** @type {(trails: Trail[], step: number, size: number) => void} */
  function update(trails, step, size) {
    for (const spare of lines.splice(trails.length)) spare.dispose();
    for (const [index, trail] of trails.entries()) {
      if (!lines[index]) {
        lines[index] = trailLine();
        group.add(...lines[index].passes);
      }
      lines[index].update(trail, step, size);
    }
  }
  return { group, update, dispose: () => update([], 0, 0) };
}
