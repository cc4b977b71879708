// What web/page.py puts into the page, and how to unpack it.

/**
 * @typedef {number[]} Vector
 * @typedef {"slow" | "quick" | "frames" | "tolerance" | "patience"} Threshold
 * @typedef {{stride: number, data: string}} Packed
 * @typedef {{type: string, count: number, offset: number}} Field
 * @typedef {{stride: number, fields: Record<string, Field>}} Layout
 * @typedef {{title: string, goal: string, description: string, fingerprint: string, details: Packed}} LevelText
 * @typedef {LevelText & {music: number | null}} LevelInfo
 * @typedef {number | [text: string, size: number[]]} Picture The number of a file, or a sign.
 *
 * @typedef {object} GameInfo
 * @property {string} id
 * @property {string} title
 * @property {boolean} hasMinimap
 * @property {LevelInfo[]} levels
 * @property {Packed} core
 * @property {string[]} pictures
 * @property {Record<string, string>} shaders
 * @property {Packed[]} sounds
 * @property {{files: string[], gain: number}} music
 * @property {{volume: number[], voxels: number, shadow: number, texels: number, hurry: number}} light
 * @property {{scales: number[], choices: Record<string, number | null>} & Record<Threshold, number>} quality
 * @property {Record<string, {path: string, color: string}>} symbols
 * @property {{format: string, bundleFormat: string, version: number, physics: number}} runs
 * @property {{second: number, look: number, trail: number}} ticks
 *
 * @typedef {object} World
 * @property {number} size
 * @property {number} stack
 * @property {Record<string, Layout & {address: number, rows: number}>} tables
 * @property {{address: number, bytes: Uint8Array}[]} contents
 * @property {number} eyeHeight
 * @property {number} coinTotal
 * @property {{name: string, phrase: string, color: string}[]} keys
 * @property {string[]} signalColors
 * @property {{kind: string, color: string, message?: string, keys?: number[]}[]} actors
 * @property {Record<number, number>} actorOf The actor of each door and finish, by its place in the level.
 * @property {Vector[]} ghost
 *
 * @typedef {object} Look
 * @property {string[]} defines
 * @property {Picture | null} picture
 * @property {boolean} isBlended
 * @property {boolean} isFlat
 * @property {number} area Of its largest face.
 * @property {number} vertex
 * @property {number} index
 * @property {number} count
 * @property {Vector} half
 *
 * @typedef {{origin: Vector, low: Vector, high: Vector, batches: number[][]}} Chunk
 * @typedef {{actor: number, state: string, isFill: boolean, first: number, count: number, origin: Vector}} Mark
 * @typedef {{bytes: Uint8Array<ArrayBuffer>}} Unpacked
 *
 * @typedef {object} Scene
 * @property {Chunk[]} chunks
 * @property {Look[]} looks
 * @property {Mark[]} marks
 * @property {Unpacked} rows
 * @property {Unpacked} vertices
 * @property {Unpacked} indices
 * @property {Unpacked} markVertices
 * @property {Unpacked} states
 * @property {number} stateColumns
 * @property {Record<string, Layout>} layouts
 * @property {Record<string, number[]>} uniforms
 * @property {number | null} fogDepth
 * @property {{angle: number, near: number, far: number}} lens
 */

/** @type {GameInfo} */
export const info = JSON.parse(document.getElementById("game")?.textContent ?? "");

/** In seconds. */
export const TICK = 1 / info.ticks.second;

/** @param {string} text */
export function fromBase64(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return bytes;
}

/**
 * Undoes `packed` of web/packing.py.
 * @param {Packed} packed
 */
export async function unpack({ stride, data }) {
  const stream = new Blob([fromBase64(data)]).stream().pipeThrough(new DecompressionStream("deflate"));
  const columns = new Uint8Array(await new Response(stream).arrayBuffer());
  if (stride === 1) return columns;
  const bytes = new Uint8Array(columns.length);
  for (let byte = 0, from = 0; byte < stride; byte++) {
    for (let to = byte; to < bytes.length; to += stride) bytes[to] = columns[from++];
  }
  return bytes;
}

/**
 * Every packed array in the result has its `bytes`.
 * @param {LevelInfo} level
 * @returns {Promise<{world: World, scene: Scene}>}
 */
export async function unpackLevel(level) {
  const details = JSON.parse(new TextDecoder().decode(await unpack(level.details)));
  const arrays = [...details.world.contents, ...Object.values(details.scene).filter((each) => each?.data)];
  await Promise.all(arrays.map(async (each) => Object.assign(each, { bytes: await unpack(each), data: "" })));
  return details;
}
