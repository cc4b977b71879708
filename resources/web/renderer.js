// Draws a level with the editor's shaders, from the rows and the meshes that web/scene.py has prepared.

import { blendedRows } from "./blending.js";
import { attach, bufferOf, Programs, SAMPLERS, textureOf } from "./gl.js";
import { Lighting } from "./lighting.js";
import { minus } from "./vectors.js";

/** @import {Chunk, Look, Mark, Scene, Vector} from "./data.js" */
/** @import {Game} from "./game.js" */
/** @import {View} from "./view.js" */

/** As common.glsl numbers it. */
const HIDDEN = 1;
const STATE_UNIT = SAMPLERS.indexOf("states");

export class Renderer {
  /**
   * It holds nothing that a lost context would lose for good, so a new one can take its place.
   * @param {WebGL2RenderingContext} gl
   * @param {Scene} scene
   * @param {Map<string, ImageBitmap>} pictures
   * @param {Game} game Its core bakes the light.
   */
  constructor(gl, scene, pictures, game) {
    this.gl = gl;
    this.scene = scene;
    this.programs = new Programs(gl, scene.stateColumns);
    this.lighting = new Lighting(gl, game);
    // A software renderer, which has no multisampling, cannot afford soft shadows.
    this.defines = gl.getContextAttributes()?.antialias ? ["LIT", "SOFT_SHADOWS"] : ["LIT"];
    gl.bindVertexArray(null);
    this.buffers = {
      vertices: bufferOf(gl, gl.ARRAY_BUFFER, scene.vertices.bytes),
      indices: bufferOf(gl, gl.ELEMENT_ARRAY_BUFFER, scene.indices.bytes),
      rows: bufferOf(gl, gl.ARRAY_BUFFER, scene.rows.bytes),
      marks: bufferOf(gl, gl.ARRAY_BUFFER, scene.markVertices.bytes),
      blended: gl.createBuffer(),
    };
    /** @type {Map<unknown, WebGLVertexArrayObject>} */
    this.arrays = new Map();
    this.textures = new Map([...pictures].map(([key, picture]) => [key, textureOf(gl, picture)]));
    this.flags = new Uint32Array(scene.states.bytes.buffer);
    this.offsets = new Float32Array(scene.states.bytes.buffer);
    this.changedSlots = this.flags.length / 4;
    this.states = gl.createTexture();
    gl.activeTexture(gl.TEXTURE0 + STATE_UNIT);
    gl.bindTexture(gl.TEXTURE_2D, this.states);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA32UI, scene.stateColumns, this.changedSlots / scene.stateColumns);
    for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
      gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
    gl.activeTexture(gl.TEXTURE0);
  }

  release() {
    const { gl } = this;
    for (const buffer of Object.values(this.buffers)) gl.deleteBuffer(buffer);
    for (const array of this.arrays.values()) gl.deleteVertexArray(array);
    for (const texture of [this.states, ...this.lighting.textures, ...this.textures.values()])
      gl.deleteTexture(texture);
    for (const { program } of this.programs.known.values()) gl.deleteProgram(program);
  }

  /**
   * Moves what has a slot, or hides it.
   * @param {number} slot
   * @param {Vector | null} offset
   */
  place(slot, offset) {
    if (offset) this.offsets.set(offset, 4 * slot);
    this.flags[4 * slot + 3] = (this.flags[4 * slot + 3] & ~HIDDEN) | (offset ? 0 : HIDDEN);
    this.changedSlots = Math.max(this.changedSlots, slot + 1);
  }

  /**
   * @param {View} view
   * @param {{seconds: number, pixelRatio: number, pawn: number[], budget: number, drawnFraction: (mark: Mark) => number}} frame
   *   `pawn` has its feet and its radius, `budget` is for `Lighting`, and `drawnFraction` says how much of a mark to draw.
   */
  draw(view, { seconds, pixelRatio, pawn, budget, drawnFraction }) {
    const { gl, scene } = this;
    const size = [gl.drawingBufferWidth, gl.drawingBufferHeight];
    const pixels = { viewport: size, pixel_ratio: [pixelRatio], pixel_slope: [(2 * view.halfHeight) / size[1]] };
    const light = { pawn, "lighting[0]": this.lighting.update(view.eye, scene.states.bytes, budget) };
    this.programs.setFrame({ ...scene.uniforms, ...view.uniforms(), ...pixels, ...light, seconds: [seconds % 3600] });
    this.#uploadStates();
    const chunks = view.visible(scene.chunks, scene.fogDepth ?? Infinity);
    gl.viewport(0, 0, size[0], size[1]);
    gl.depthMask(true);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    gl.disable(gl.BLEND);
    this.#drawOpaque(chunks, view);
    gl.depthMask(false);
    this.programs.use("sky");
    gl.bindVertexArray(null);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.enable(gl.BLEND);
    gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE);
    this.#drawBlended(chunks, view);
    this.#drawMarks(view, drawnFraction);
  }

  #uploadStates() {
    const { gl, scene } = this;
    const lines = Math.ceil(this.changedSlots / scene.stateColumns);
    gl.activeTexture(gl.TEXTURE0 + STATE_UNIT);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, scene.stateColumns, lines, gl.RGBA_INTEGER, gl.UNSIGNED_INT, this.flags);
    gl.activeTexture(gl.TEXTURE0);
    this.changedSlots = 0;
  }

  /**
   * Binds the vertex array that belongs to something. Returns true if it is new.
   * @param {unknown} owner
   */
  #bind(owner) {
    const known = this.arrays.get(owner);
    const array = known ?? this.gl.createVertexArray();
    this.arrays.set(owner, array);
    this.gl.bindVertexArray(array);
    return !known;
  }

  /**
   * @param {Look} look
   * @param {WebGLBuffer} rows
   * @param {number} firstRow
   */
  #attach(look, rows, firstRow) {
    const { gl, buffers } = this;
    const { vertex, row } = this.scene.layouts;
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, buffers.indices);
    attach(gl, buffers.vertices, vertex, look.vertex);
    attach(gl, rows, row, firstRow, Object.keys(vertex.fields).length, 1);
  }

  /** @param {Look} look */
  #use(look) {
    if (look.picture !== null) this.gl.bindTexture(this.gl.TEXTURE_2D, this.textures.get(String(look.picture)) ?? null);
    return this.programs.use("object", [...look.defines, ...this.defines]).origin;
  }

  /**
   * @param {Look} look
   * @param {number} count
   */
  #drawRows(look, count) {
    this.gl.drawElementsInstanced(this.gl.TRIANGLES, look.count, this.gl.UNSIGNED_INT, 4 * look.index, count);
  }

  /**
   * @param {Chunk[]} chunks
   * @param {View} view
   */
  #drawOpaque(chunks, view) {
    /** @type {{origin: Vector, batch: number[]}[][]} */
    const byLook = this.scene.looks.map(() => []);
    for (const chunk of chunks) {
      for (const batch of chunk.batches) byLook[batch[0]].push({ origin: minus(chunk.origin, view.eye), batch });
    }
    // Floors come last, so that what walls hide of them is not shaded.
    for (const [number, look] of [...this.scene.looks.entries()].sort((a, b) => a[1].area - b[1].area)) {
      if (look.isBlended || !byLook[number].length) continue;
      const location = this.#use(look);
      for (const { origin, batch } of byLook[number]) {
        if (this.#bind(batch)) this.#attach(look, this.buffers.rows, batch[1]);
        this.gl.uniform3fv(location, origin);
        this.#drawRows(look, batch[2]);
      }
    }
  }

  /**
   * @param {Chunk[]} chunks
   * @param {View} view
   */
  #drawBlended(chunks, view) {
    const { gl, buffers, scene } = this;
    const { bytes, looks } = blendedRows(scene, chunks, view, (slot) => !(this.flags[4 * slot + 3] & HIDDEN));
    this.#bind(buffers.blended);
    gl.bindBuffer(gl.ARRAY_BUFFER, buffers.blended);
    gl.bufferData(gl.ARRAY_BUFFER, bytes, gl.STREAM_DRAW);
    for (let first = 0, end = 1; first < looks.length; first = end++) {
      while (looks[end] === looks[first]) end++;
      const look = scene.looks[looks[first]];
      gl.uniform3f(this.#use(look), 0, 0, 0);
      this.#attach(look, buffers.blended, first);
      this.#drawRows(look, end - first);
    }
  }

  /**
   * @param {View} view
   * @param {(mark: Mark) => number} drawnFraction
   */
  #drawMarks(view, drawnFraction) {
    const { gl, buffers, scene } = this;
    for (const mark of scene.marks.filter(drawnFraction)) {
      if (this.#bind(buffers.marks)) attach(gl, buffers.marks, scene.layouts.mark);
      gl.uniform3fv(this.programs.use("flat").origin, minus(mark.origin, view.eye));
      // What a switch has just changed shows through walls.
      gl.depthFunc(mark.state === "changed" ? gl.ALWAYS : gl.LEQUAL);
      const count = mark.isFill ? 3 * Math.ceil((drawnFraction(mark) * mark.count) / 3) : mark.count;
      gl.drawArrays(mark.isFill ? gl.TRIANGLES : gl.LINES, mark.first, count);
    }
  }
}
