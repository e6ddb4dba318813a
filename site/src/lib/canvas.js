import { computed, effect, signal } from "@preact/signals";

/** @typedef {{ width: number, height: number, density: number }} Size */

/** How much Present enlarges the page. Layout sizes do not change, so canvases need more pixels. */
export const magnification = signal(1);

/**
 * Return a signal of an element's size in CSS pixels, and of the device pixels in each.
 * @param {Element} element
 */
export function sizeOf(element) {
  const measure = () => ({
    width: element.clientWidth,
    height: element.clientHeight,
    density: devicePixelRatio * magnification.peek(),
  });
  const size = signal(measure());
  const update = () => {
    const [now, old] = [measure(), size.value];
    if (now.width !== old.width || now.height !== old.height || now.density !== old.density) {
      size.value = now;
    }
  };
  // Redrawing inside the observer could resize what it observes.
  const observer = new ResizeObserver(() => requestAnimationFrame(update));
  effect(() => {
    // A new magnification reruns this effect, and `observe` then reports the size again.
    magnification.value;
    observer.observe(element);
    addEventListener("resize", update);
    return () => {
      observer.disconnect();
      removeEventListener("resize", update);
    };
  });
  return size;
}

/**
 * Like `sizeOf`, in units of 1/16 rem, so that a plot's labels grow with the page's font size.
 * @param {Element} element
 */
export function canvasSize(element) {
  const size = sizeOf(element);
  return computed(() => {
    const { width, height, density } = size.value;
    const unit = Number.parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
    return { width: width / unit, height: height / unit, density: density * unit, unit };
  });
}

/**
 * Resize and clear a canvas, and return its context scaled to CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {Size} size
 */
export function blank(canvas, { width, height, density }) {
  const [across, down] = [Math.round(width * density), Math.round(height * density)];
  if (canvas.width !== across) canvas.width = across;
  if (canvas.height !== down) canvas.height = down;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.setTransform(across / width, 0, 0, down / height, 0, 0);
  context.clearRect(0, 0, width, height);
  context.lineJoin = "round";
  context.lineCap = "round";
  return context;
}

/**
 * Put RGBA bytes on a canvas of their own, from which they can be drawn at any size.
 * @param {Uint8Array} pixels
 * @param {number} [width] By default the picture is square.
 */
export function bitmap(pixels, width = Math.sqrt(pixels.length / 4)) {
  const image = new ImageData(new Uint8ClampedArray(pixels), width);
  const canvas = Object.assign(document.createElement("canvas"), { width, height: image.height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}
