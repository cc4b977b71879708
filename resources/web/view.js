// The first-person camera. Positions are offsets from the eye, as in the editor, so they stay exact far from the origin.

import { clamp, cross, dot, minus, plus, radians } from "./vectors.js";

/** @import {Chunk, Scene, Vector} from "./data.js" */

export class View {
  /**
   * @param {{eye: Vector, yaw: number, pitch: number}} look
   * @param {Scene["lens"]} lens
   * @param {number} angle In degrees, across the shorter side of the picture.
   * @param {number} aspect
   */
  constructor({ eye, yaw, pitch }, lens, angle, aspect) {
    const [turn, tilt] = [radians(yaw), radians(pitch)];
    this.eye = eye;
    this.right = [Math.cos(turn), 0, -Math.sin(turn)];
    this.forward = [-Math.sin(turn) * Math.cos(tilt), Math.sin(tilt), -Math.cos(turn) * Math.cos(tilt)];
    this.up = cross(this.right, this.forward);
    /** Half of the picture's height and width, one metre away. */
    this.halfHeight = Math.tan(radians(angle / 2)) / Math.min(aspect, 1);
    this.halfWidth = this.halfHeight * aspect;
    // A wider view needs a nearer plane, so that its corners stay inside the pawn.
    this.near = lens.near * Math.min(Math.tan(radians(lens.angle / 2)) / this.halfHeight, 1) ** 2;
    this.far = lens.far;
    this.sides = [-1, 1].flatMap((sign) => [
      plus(this.forward, this.right, sign / this.halfWidth),
      plus(this.forward, this.up, sign / this.halfHeight),
    ]);
  }

  /** Returns the fields of the shaders' `Frame` block that follow the camera. Matrices go column by column. */
  uniforms() {
    const { right, up, forward, halfWidth, halfHeight, near, far } = this;
    const depth = (far + near) / (far - near);
    const columns = [0, 1, 2].map((at) => [
      right[at] / halfWidth,
      up[at] / halfHeight,
      forward[at] * depth,
      forward[at],
    ]);
    const across = [right.map((each) => each * halfWidth), up.map((each) => each * halfHeight), [0, 0, 0], forward];
    return {
      clip_from_world: [...columns.flat(), 0, 0, (2 * far * near) / (near - far), 0],
      // The sky needs only directions from it.
      world_from_clip: across.flatMap((column) => [...column, 0]),
      view_right: right,
      view_up: up,
      view_forward: forward,
      near: [near],
    };
  }

  /**
   * Returns the chunks in view, the nearest first.
   * @param {Chunk[]} chunks
   * @param {number} reach
   */
  visible(chunks, reach) {
    const seen = [];
    for (const chunk of chunks) {
      const [low, high] = [minus(chunk.low, this.eye), minus(chunk.high, this.eye)];
      const distance = Math.hypot(...low.map((least, at) => clamp(0, least, high[at])));
      /** @param {Vector} side */
      const isInside = (side) =>
        dot(
          side,
          side.map((each, at) => (each > 0 ? high : low)[at]),
        ) >= 0;
      if (distance < reach && this.sides.every(isInside)) seen.push({ chunk, distance });
    }
    return seen.sort((a, b) => a.distance - b.distance).map(({ chunk }) => chunk);
  }
}
