// Decodes a level's images, and draws the text of its signs with the browser's fonts.

import { fromBase64, info } from "./data.js";

/** @import {Scene} from "./data.js" */

/** As ui/lettering.py has them. */
const [MARGIN, SHRINKING, LEAST_SIZE] = [0.08, 0.92, 6];
const LINE_HEIGHT = 1.17;
/** A line may break at a space, and after any Chinese or Japanese letter. */
const WORD = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]\p{P}*\s*|[^\s\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]+\s*|\s+/gu;

/**
 * @param {OffscreenCanvasRenderingContext2D} pen
 * @param {string} paragraph
 * @param {number} width
 */
function wrapped(pen, paragraph, width) {
  const lines = [""];
  for (const word of paragraph.match(WORD) ?? []) {
    const last = lines.length - 1;
    if (lines[last] && pen.measureText((lines[last] + word).trim()).width > width) lines.push(word);
    else lines[last] += word;
  }
  return lines.map((line) => line.trim());
}

/**
 * Returns white text that is centred, wrapped, and as large as fits.
 * @param {string} text
 * @param {number[]} size
 */
function lettering(text, size) {
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(size[0], size[1]).getContext("2d"));
  const [width, height] = size.map((side) => side - 2 * MARGIN * Math.min(...size));
  Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
  // Text that has its own line breaks keeps to them.
  const typed = text.trim().split(/\r?\n/);
  for (let pixels = Math.min(height, 2 * Math.sqrt((width * height) / text.length)); ; pixels *= SHRINKING) {
    pen.font = `bold ${pixels}px sans-serif`;
    const [lines, step] = [typed.length > 1 ? typed : wrapped(pen, text.trim(), width), pixels * LINE_HEIGHT];
    const fits = lines.length * step <= height && lines.every((line) => pen.measureText(line).width <= width);
    if (!fits && pixels > LEAST_SIZE) continue;
    lines.forEach((line, place) => {
      pen.fillText(line, size[0] / 2, size[1] / 2 + (place + 0.5 - lines.length / 2) * step);
    });
    const image = pen.getImageData(0, 0, size[0], size[1]);
    for (let at = 0; at < image.data.length; at += 4) image.data.fill(255, at, at + 3);
    return image;
  }
}

/**
 * @param {Scene} scene
 * @returns {Promise<Map<string, ImageBitmap>>} By the text of each look's `picture`.
 */
export async function decodePictures(scene) {
  const wanted = new Map(scene.looks.flatMap(({ picture }) => (picture === null ? [] : [[String(picture), picture]])));
  /** @type {ImageBitmapOptions} */
  const options = { imageOrientation: "flipY", premultiplyAlpha: "none", colorSpaceConversion: "none" };
  const sources = [...wanted.values()].map((each) =>
    typeof each === "number" ? new Blob([fromBase64(info.pictures[each])]) : lettering(...each),
  );
  const pictures = await Promise.all(sources.map((source) => createImageBitmap(source, options)));
  return new Map([...wanted.keys()].map((key, place) => [key, pictures[place]]));
}
