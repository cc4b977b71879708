// Keeps the shadow map and the light volume up to date, with a few tiles in each frame. The core bakes them.

import { info } from "./data.js";
import { SAMPLERS } from "./gl.js";

/** @import {Vector} from "./data.js" */
/** @import {Game} from "./game.js" */

/** As core/light_records.py numbers them. */
const [NO_TILE, VOLUME_TILE] = [0, 1];
const [VOLUME_UNIT, SHADOW_UNIT] = ["light_volume", "shadow_map"].map((name) => SAMPLERS.indexOf(name));

export class Lighting {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Game} game
   */
  constructor(gl, { core, tables }) {
    this.gl = gl;
    this.core = core;
    this.tables = tables;
    this.head = tables["Light.head"];
    this.isWhole = false;
    // The textures are new, so no tile has been baked.
    tables["Light.tiles"].bytes.fill(0);
    const [[width, height, depth], side] = [
      info.light.volume.map((tiles) => tiles * info.light.voxels),
      info.light.shadow * info.light.texels,
    ];
    this.textures = [this.#texture(VOLUME_UNIT, gl.TEXTURE_3D), this.#texture(SHADOW_UNIT, gl.TEXTURE_2D)];
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT32F, side, side);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    gl.activeTexture(gl.TEXTURE0 + VOLUME_UNIT);
    gl.texStorage3D(gl.TEXTURE_3D, 1, gl.RGBA8, width, height, depth);
    gl.activeTexture(gl.TEXTURE0);
  }

  get isHurrying() {
    return !this.isWhole && !this.head.get("is_near_ready");
  }

  /**
   * Returns the shaders' `lighting`.
   * @param {Vector} eye
   * @param {Uint8Array} states
   * @param {number} budget In milliseconds.
   */
  update(eye, states, budget) {
    const { gl, core, head, tables } = this;
    tables["Light.states"].bytes.set(states);
    for (const name of ["eye", "focus"]) head.setVector(name, eye);
    core.plan_light();
    core.bake_light();
    // The first tile is not counted, since a tile of the volume may take the whole budget.
    const deadline = performance.now() + budget * (head.get("is_near_ready") ? 1 : info.light.hurry);
    while (head.get("result") !== NO_TILE) {
      this.#upload();
      if (performance.now() >= deadline) break;
      core.bake_light();
    }
    this.isWhole = head.get("result") === NO_TILE;
    gl.activeTexture(gl.TEXTURE0);
    return [...tables["Light.uniforms"].floats];
  }

  #upload() {
    const { gl, head, tables } = this;
    const [[x, y, z], { voxels, texels }] = [head.vector("texel"), info.light];
    if (head.get("result") === VOLUME_TILE) {
      gl.activeTexture(gl.TEXTURE0 + VOLUME_UNIT);
      const { bytes } = tables["Light.voxels"];
      gl.texSubImage3D(gl.TEXTURE_3D, 0, x, y, z, voxels, voxels, voxels, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    } else {
      gl.activeTexture(gl.TEXTURE0 + SHADOW_UNIT);
      const { floats } = tables["Light.depths"];
      gl.texSubImage2D(gl.TEXTURE_2D, 0, x, y, texels, texels, gl.DEPTH_COMPONENT, gl.FLOAT, floats);
    }
  }

  /**
   * @param {number} unit
   * @param {GLenum} target
   */
  #texture(unit, target) {
    const { gl } = this;
    const texture = gl.createTexture();
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(target, texture);
    gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    return texture;
  }
}
