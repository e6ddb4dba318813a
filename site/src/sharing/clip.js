/** The run as a video: the slide's figure at each moment, given to the browser's own encoder. */

import { batch } from "@preact/signals";
import {
  BufferTarget,
  CanvasSource,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  Quality,
  WebMOutputFormat,
} from "mediabunny";
import { blank } from "../lib/canvas.js";
import { saveFile } from "../lib/files.js";
import { until } from "../lib/reactive.js";
import { answerTo } from "../python/ask.js";
import { runsAreIn } from "../state/exporting.js";
import { cursor, filming, momentsEvery, moveTo, playing } from "../state/playback.js";
import { length } from "../state/runs.js";
import { scene } from "../state/scene.js";
import { drawSlide, SLIDE } from "../views/slide.js";
import { shownFigure } from "./map-figure.js";

const FRAME_RATE = 30;
/** How many frames the start and the ending stay for. */
const HELD = { start: 12, end: 45 };
const PIXELS = { width: SLIDE.width * SLIDE.density, height: SLIDE.height * SLIDE.density };
const quality = new Quality("high");

/**
 * Return an `answerTo` that reuses its last reply while a request's arguments stay the same.
 * @returns {typeof answerTo}
 */
function memoizedAnswerTo() {
  const last = new Map();
  return (name, args) => {
    const key = JSON.stringify(args);
    if (last.get(name)?.key !== key) {
      last.set(name, { key, answer: answerTo(name, args) });
    }
    return last.get(name).answer;
  };
}

/** @param {HTMLCanvasElement} canvas */
async function openVideo(canvas) {
  // This starts GStreamer, without which WebKitGTK 2.50 crashes when asked for an encoder.
  document.createElement("video").canPlayType("video/mp4");
  // Slide programs want H.264 in MP4.
  const codec = await getFirstEncodableVideoCodec(["avc", "vp9", "vp8"], { ...PIXELS, quality });
  if (!codec) {
    throw new Error(
      isSecureContext
        ? "This browser has no video encoder. Try a recent Chrome, Edge, Firefox or Safari."
        : "Browsers keep their video encoder from pages served by plain http. Open the lab by https.",
    );
  }
  const format = codec === "avc" ? new Mp4OutputFormat() : new WebMOutputFormat();
  const output = new Output({ format, target: new BufferTarget() });
  const source = new CanvasSource(canvas, { codec, quality });
  output.addVideoTrack(source, { frameRate: FRAME_RATE });
  await output.start();
  return { output, source };
}

/**
 * Film the whole run at the timeline's pace, however long each frame takes to make.
 * @param {(share: number) => void} report
 * @param {AbortSignal} cancelled
 */
export async function saveClip(report, cancelled) {
  await runsAreIn();
  // A cancelled clip may not have given the timeline back yet.
  await until(() => !filming.value);
  cancelled.throwIfAborted();
  if (length.value === 0) throw new Error("No ball takes a step, so there is nothing to film.");
  const [filmed, before, ask] = [scene.value, cursor.value, memoizedAnswerTo()];
  const canvas = document.createElement("canvas");
  const moments = [
    ...Array(HELD.start).fill(0),
    ...momentsEvery(1 / FRAME_RATE),
    ...Array(HELD.end).fill(Infinity),
  ];
  const { output, source } = await openVideo(canvas);
  try {
    let name = "";
    for (const [frame, moment] of moments.entries()) {
      cancelled.throwIfAborted();
      if (scene.value !== filmed) throw new Error("The scene changed, so the clip was not saved.");
      if (moment !== moments[frame - 1]) {
        batch(() => {
          filming.value = playing.value = true;
          cursor.value = moment;
        });
        const figure = await shownFigure(ask);
        await drawSlide(blank(canvas, SLIDE), figure, ask);
        name = figure.name;
      }
      await source.add(frame / FRAME_RATE, 1 / FRAME_RATE);
      report(frame / moments.length);
      // Lets Cancel be pressed. In a hidden tab it cannot be, and timers are slow.
      if (!document.hidden) await new Promise((resolve) => setTimeout(resolve));
    }
    await output.finalize();
    cancelled.throwIfAborted();
    const { fileExtension, mimeType: type } = output.format;
    saveFile(`thalweg-${name}${fileExtension}`, new Blob([output.target.buffer ?? ""], { type }));
  } finally {
    batch(() => {
      filming.value = false;
      if (scene.value === filmed) moveTo(before);
    });
    if (output.state === "started") await output.cancel();
  }
}
