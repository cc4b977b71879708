// Plays a try in real time: whole ticks at a fixed rate, and a smooth eye between them.

import { TICK } from "./data.js";
import { NONE } from "./game.js";
import { between, clamp, plus } from "./vectors.js";

/** @import {Controls} from "./game.js" */
/** @import {Recording} from "./recording.js" */

/** In seconds. After a longer stall the game loses time, so that it does not run on unseen. */
export const MAX_CATCH_UP = 0.25;
/** In seconds. The last card waits this long, so that the player sees and hears how the try ended. */
const END_DELAY = 0.6;
/** The eye lags behind the feet on a step. This fraction of the lag is left after a tick. */
const EASING = Math.exp(-TICK / 0.07);

export class Playback {
  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
    this.game = recording.game;
    this.yaw = this.game.state.get("yaw");
    this.pitch = 0;
    this.pendingSeconds = 0;
    this.lag = 0;
    /** A press counts even if the key is up again by the next tick. */
    this.isJumpPressed = false;
    this.isJumpHeld = false;
    this.eyes = [this.#easedEye(), this.#easedEye()];
  }

  /**
   * @param {number} yaw
   * @param {number} pitch
   */
  turn(yaw, pitch) {
    this.yaw += yaw;
    this.pitch = clamp(this.pitch + pitch, -89, 89);
  }

  /**
   * @param {number} seconds
   * @param {Omit<Controls, "yaw" | "pitch">} held
   */
  advance(seconds, held) {
    this.pendingSeconds += clamp(seconds, 0, MAX_CATCH_UP);
    for (; this.pendingSeconds >= TICK && this.game.outcome === "playing"; this.pendingSeconds -= TICK) {
      // The core must see the key up between two presses.
      const mustRelease = this.isJumpPressed && this.isJumpHeld;
      this.isJumpHeld = !mustRelease && (held.jump || this.isJumpPressed);
      this.isJumpPressed = mustRelease;
      this.#tick({ ...held, jump: this.isJumpHeld, yaw: this.yaw, pitch: this.pitch });
    }
  }

  get isOver() {
    return this.game.outcome !== "playing" && this.pendingSeconds >= END_DELAY;
  }

  get eye() {
    return between(this.eyes[0], this.eyes[1], this.#fraction);
  }

  /** The game's time that `eye` shows, which is up to a tick ago. */
  get seconds() {
    return Math.max(this.game.ticks - 1 + this.#fraction, 0) * TICK;
  }

  get #fraction() {
    return this.game.outcome === "playing" ? clamp(this.pendingSeconds / TICK, 0, 1) : 1;
  }

  #easedEye() {
    return plus(this.game.feet, [0, this.game.world.eyeHeight + this.lag, 0]);
  }

  /** @param {Controls} controls */
  #tick(controls) {
    const { game } = this;
    const [height, wasOnGround, relocations] = [game.feet[1], game.isOnGround, game.relocations];
    const wasOnStep = game.state.get("on_step");
    this.recording.step(controls);
    this.lag *= EASING;
    const isRelocated = game.relocations !== relocations;
    if (isRelocated) {
      [this.lag, this.yaw, this.pitch] = [0, game.state.get("yaw"), 0];
    } else if (wasOnGround && game.isOnGround && (wasOnStep || game.state.get("on_step"))) {
      const most = Math.max(game.pawn.get("step_height"), game.pawn.get("radius"));
      const lift = game.state.get("carrier") === NONE ? 0 : game.state.vector("drift")[1] * TICK;
      this.lag = clamp(this.lag + height + lift - game.feet[1], -Math.min(most, game.world.eyeHeight / 2), most);
    }
    const eye = this.#easedEye();
    this.eyes = [isRelocated ? eye : this.eyes[1], eye];
  }
}
