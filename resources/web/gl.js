// Thin helpers for WebGL 2.

import { info } from "./data.js";

/** @import {Layout} from "./data.js" */

/** By their texture units. */
export const SAMPLERS = ["image", "states", "light_volume", "shadow_map"];
const SOFTWARE = /swiftshader|llvmpipe|software|basic render/i;

/**
 * Returns null if the browser has no WebGL 2.
 * @param {HTMLCanvasElement} canvas
 */
export function contextOf(canvas) {
  const probe = document.createElement("canvas").getContext("webgl2", { failIfMajorPerformanceCaveat: true });
  const details = probe?.getExtension("WEBGL_debug_renderer_info");
  // Multisampling would halve a software renderer's frame rate.
  const antialias = Boolean(probe) && !(details && SOFTWARE.test(probe?.getParameter(details.UNMASKED_RENDERER_WEBGL)));
  probe?.getExtension("WEBGL_lose_context")?.loseContext();
  return canvas.getContext("webgl2", { alpha: false, antialias, powerPreference: "high-performance" });
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {GLenum} target
 * @param {ArrayBufferView} bytes
 */
export function bufferOf(gl, target, bytes) {
  const buffer = gl.createBuffer();
  gl.bindBuffer(target, buffer);
  gl.bufferData(target, bytes, gl.STATIC_DRAW);
  return buffer;
}

/**
 * Feeds consecutive attribute locations from the fields of a buffer's rows.
 * @param {WebGL2RenderingContext} gl
 * @param {WebGLBuffer} buffer
 * @param {Layout} layout
 */
export function attach(gl, buffer, { stride, fields }, firstRow = 0, firstLocation = 0, divisor = 0) {
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
  Object.values(fields).forEach(({ type, count, offset }, place) => {
    const [location, at] = [firstLocation + place, firstRow * stride + offset];
    gl.enableVertexAttribArray(location);
    gl.vertexAttribDivisor(location, divisor);
    if (type === "u4") gl.vertexAttribIPointer(location, count, gl.UNSIGNED_INT, stride, at);
    else
      gl.vertexAttribPointer(location, count, type === "u1" ? gl.UNSIGNED_BYTE : gl.FLOAT, type === "u1", stride, at);
  });
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {ImageBitmap} picture
 */
export function textureOf(gl, picture) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, picture);
  gl.generateMipmap(gl.TEXTURE_2D);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
  return texture;
}

/** Compiles each combination of the editor's shaders and options when it is first used, and feeds their `Frame` block. */
export class Programs {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {number} stateColumns
   */
  constructor(gl, stateColumns) {
    this.gl = gl;
    this.columns = `STATE_COLUMNS ${stateColumns}u`;
    /** @type {Map<string, {program: WebGLProgram, origin: WebGLUniformLocation | null}>} */
    this.known = new Map();
    const { program } = this.use("sky");
    const indices = [...gl.getActiveUniformBlockParameter(program, 0, gl.UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES)];
    const offsets = gl.getActiveUniforms(program, indices, gl.UNIFORM_OFFSET);
    this.places = new Map(indices.map((index, at) => [gl.getActiveUniform(program, index)?.name, offsets[at] / 4]));
    this.frame = new Float32Array(gl.getActiveUniformBlockParameter(program, 0, gl.UNIFORM_BLOCK_DATA_SIZE) / 4);
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, bufferOf(gl, gl.UNIFORM_BUFFER, this.frame));
  }

  /** @param {Record<string, number[]>} fields */
  setFrame(fields) {
    for (const [name, values] of Object.entries(fields)) {
      if (this.places.has(name)) this.frame.set(values, this.places.get(name));
    }
    this.gl.bufferSubData(this.gl.UNIFORM_BUFFER, 0, this.frame);
  }

  /**
   * @param {string} name
   * @param {string[]} defines
   */
  use(name, defines = []) {
    const key = [name, ...defines].join();
    const found = this.known.get(key) ?? this.#linked(name, defines);
    this.known.set(key, found);
    this.gl.useProgram(found.program);
    return found;
  }

  /**
   * @param {string} name
   * @param {string[]} defines
   */
  #linked(name, defines) {
    const { gl } = this;
    const program = gl.createProgram();
    const precisions = ["float", "int", "usampler2D", "sampler3D", "sampler2DShadow"].map(
      (type) => `precision highp ${type};`,
    );
    const header = ["#version 300 es", ...precisions, ...[...defines, this.columns].map((word) => `#define ${word}`)];
    const shaders = Object.entries({ vert: gl.VERTEX_SHADER, frag: gl.FRAGMENT_SHADER }).map(([ending, stage]) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(stage));
      gl.shaderSource(shader, [...header, info.shaders["common.glsl"], info.shaders[`${name}.${ending}`]].join("\n"));
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      return shader;
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
      const logs = [...shaders.map((shader) => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(program)];
      throw new Error(`the graphics driver refused a shader: ${logs.join(" ")}`);
    }
    gl.useProgram(program);
    for (const [unit, sampler] of SAMPLERS.entries()) gl.uniform1i(gl.getUniformLocation(program, sampler), unit);
    return { program, origin: gl.getUniformLocation(program, "origin") };
  }
}
