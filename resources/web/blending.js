// Puts what can be seen through in order, from far to near.

import { cross, dot, minus, plus } from "./vectors.js";

/** @import {Chunk, Scene} from "./data.js" */
/** @import {View} from "./view.js" */

/**
 * Returns the blended rows of some chunks, measured from the eye, and the look of each.
 * A solid is drawn as its far side and its near side, with whatever it holds in between.
 * @param {Scene} scene
 * @param {Chunk[]} chunks
 * @param {View} view
 * @param {(slot: number) => boolean} isShown
 */
export function blendedRows(scene, chunks, view, isShown) {
  const { stride, fields } = scene.layouts.row;
  const [floats, words] = [new Float32Array(scene.rows.bytes.buffer), new Uint32Array(scene.rows.bytes.buffer)];
  const offsets = new Float32Array(scene.states.bytes.buffer);
  /** @type {(row: number, name: string) => number} */
  const placeOf = (row, name) => (row * stride + fields[name].offset) / 4;
  /** @type {(numbers: Float32Array, at: number) => number[]} */
  const vectorAt = (numbers, at) => [numbers[at], numbers[at + 1], numbers[at + 2]];
  const drawn = [];
  for (const { origin, batches } of chunks) {
    for (const [look, first, count] of batches.filter(([each]) => scene.looks[each].isBlended)) {
      for (let row = first; row < first + count; row++) {
        const slot = words[placeOf(row, "slot")];
        if (!isShown(slot)) continue;
        const [own, right, up, scale] = ["centre", "right", "up", "scale"].map((name) =>
          vectorAt(floats, placeOf(row, name)),
        );
        const centre = plus(minus(origin, view.eye), own);
        const depth = dot(plus(centre, vectorAt(offsets, 4 * slot)), view.forward);
        const extents = [right, up, cross(right, up)].map((axis, at) => Math.abs(dot(axis, view.forward)) * scale[at]);
        for (const side of scene.looks[look].isFlat ? [0] : [-1, 1]) {
          drawn.push({ look, row, centre, side, depth: depth - side * dot(extents, scene.looks[look].half) });
        }
      }
    }
  }
  drawn.sort((a, b) => b.depth - a.depth);
  const bytes = new Uint8Array(drawn.length * stride);
  const copies = new Float32Array(bytes.buffer);
  drawn.forEach(({ row, centre, side }, place) => {
    bytes.set(scene.rows.bytes.subarray(row * stride, (row + 1) * stride), place * stride);
    copies.set(centre, placeOf(place, "centre"));
    copies[placeOf(place, "scale") + 3] = side;
  });
  return { bytes, looks: drawn.map(({ look }) => look) };
}
