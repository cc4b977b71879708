// Turns the keys and the mouse into what the player asks for.

import { actionOf, settings } from "./settings.js";

/**
 * What a device asks for in one frame. `yaw` and `pitch` are degrees to turn by.
 * @typedef {{right: number, forward: number, yaw: number, pitch: number, jump: boolean, run: boolean}} DeviceInput
 * @typedef {(command: "jump" | "note" | "pause" | "minimap" | "mute" | "restart") => void} Commands
 */

const DEGREES_PER_PIXEL = 0.14;
const ARROW_DEGREES_PER_SECOND = 130;
/** @type {Record<string, Parameters<Commands>[0]>} */
const FIXED_KEYS = { Escape: "pause", KeyP: "pause", KeyN: "minimap", KeyM: "mute", F6: "restart" };

/**
 * Either Shift key counts as Shift.
 * @param {KeyboardEvent} event
 */
export function codeOf(event) {
  return event.code.replace(/^Shift.*/, "Shift");
}

export class Keyboard {
  /**
   * @param {HTMLCanvasElement} canvas It has the focus while the game is played.
   * @param {Commands} command
   */
  constructor(canvas, command) {
    this.canvas = canvas;
    /** @type {Set<string>} */
    this.held = new Set();
    this.moved = [0, 0];
    /** It is false from `release` on, though the browser may report the end of the lock only after play has resumed. */
    this.isCaptured = false;
    canvas.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const code = codeOf(event);
      const action = actionOf(code);
      const wanted = action === "jump" || action === "note" ? action : !action && FIXED_KEYS[code];
      if (action || wanted || code.startsWith("Arrow") || code === "Tab") event.preventDefault();
      // The cards listen for some of the same keys.
      event.stopPropagation();
      this.held.add(action ?? code);
      if (wanted && !event.repeat) command(wanted);
    });
    window.addEventListener("keyup", (event) => this.held.delete(actionOf(codeOf(event)) ?? event.code));
    canvas.addEventListener("pointerdown", (event) => event.pointerType === "mouse" && this.capture());
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("mousemove", (event) => {
      // Where the browser refuses to lock the pointer, the player drags.
      if (document.pointerLockElement || event.buttons) {
        this.moved = [this.moved[0] + event.movementX, this.moved[1] + event.movementY];
      }
    });
  }

  capture() {
    if (!document.pointerLockElement) this.canvas.requestPointerLock?.()?.catch(() => {});
  }

  release() {
    this.isCaptured = false;
    this.held.clear();
    this.moved = [0, 0];
    if (document.pointerLockElement) document.exitPointerLock();
  }

  /**
   * @param {number} seconds
   * @returns {DeviceInput}
   */
  take(seconds) {
    /** @type {(less: string, more: string) => number} */
    const axis = (less, more) => Number(this.held.has(more)) - Number(this.held.has(less));
    const [x, y] = this.moved.map((pixels) => pixels * DEGREES_PER_PIXEL * settings.sensitivity);
    this.moved = [0, 0];
    return {
      right: axis("left", "right"),
      forward: axis("back", "forward"),
      yaw: axis("ArrowRight", "ArrowLeft") * ARROW_DEGREES_PER_SECOND * seconds - x,
      pitch: axis("ArrowDown", "ArrowUp") * ARROW_DEGREES_PER_SECOND * seconds - y,
      jump: this.held.has("jump"),
      run: this.held.has("run"),
    };
  }
}
