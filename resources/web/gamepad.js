// Reads a gamepad with the standard mapping.

import { settings } from "./settings.js";

/** @import {DeviceInput} from "./keyboard.js" */

const BUTTONS = { accept: [0], back: [1], minimap: [3], pause: [9], up: [12], down: [13], left: [14], right: [15] };
const RUN_BUTTONS = [4, 5, 6, 7, 10];
/** A stick at rest may read up to this much. */
const DEAD_ZONE = 0.18;
const DEGREES_PER_SECOND = 200;

export function connectedPad() {
  return navigator.getGamepads?.().find((pad) => pad?.connected) ?? null;
}

/**
 * @param {readonly number[]} axes
 * @param {number} first
 */
function tiltOf(axes, first) {
  const [x = 0, y = 0] = axes.slice(first);
  const length = Math.hypot(x, y);
  const scale = length > DEAD_ZONE ? Math.min((length - DEAD_ZONE) / (1 - DEAD_ZONE), 1) / length : 0;
  return [x * scale, y * scale];
}

export class Pad {
  /** @type {string[]} */
  held = [];

  /** Returns the names of the buttons that have gone down since the last call. */
  presses() {
    const before = this.held;
    const buttons = connectedPad()?.buttons ?? [];
    const down = Object.entries(BUTTONS).filter(([, numbers]) => numbers.some((each) => buttons[each]?.pressed));
    this.held = down.map(([name]) => name);
    return this.held.filter((name) => !before.includes(name));
  }

  /**
   * @param {number} seconds
   * @returns {DeviceInput}
   */
  take(seconds) {
    const { axes, buttons } = connectedPad() ?? { axes: [], buttons: [] };
    const [[right, back], look] = [tiltOf(axes, 0), tiltOf(axes, 2)];
    // A slight tilt turns slowly, for aiming.
    const turn = -DEGREES_PER_SECOND * settings.sensitivity * seconds * Math.hypot(...look);
    const run = RUN_BUTTONS.some((each) => buttons[each]?.pressed);
    return { right, forward: -back, yaw: look[0] * turn, pitch: look[1] * turn, jump: false, run };
  }
}
