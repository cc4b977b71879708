// Touch controls: the left thumb has a stick wherever it lands, and the right one looks around and jumps.

import { element } from "./dom.js";
import { settings } from "./settings.js";

/** @import {Commands, DeviceInput} from "./keyboard.js" */

/** In CSS pixels: how far the stick tilts. It walks at half of that, and runs beyond this fraction. */
const STICK_RADIUS = 60;
const RUNNING_TILT = 0.9;
const DEGREES_PER_PIXEL = 0.3;

export class TouchControls {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Commands} command
   */
  constructor(canvas, command) {
    this.knob = element("div");
    this.base = element("div", "stick", this.knob);
    const jump = element("button", { className: "jump", tabIndex: -1 }, "Jump");
    const pause = element("button", { className: "pause", ariaLabel: "Pause", tabIndex: -1 }, "II");
    this.root = element("div", { className: "touch", hidden: true }, this.base, jump, pause);
    /** @type {Map<number, {isStick: boolean, from: number[], to: number[]}>} */
    this.fingers = new Map();
    document.body.append(this.root);
    pause.addEventListener("click", () => command("pause"));
    // A tap makes no click while another finger is down.
    pause.addEventListener("touchend", (event) => {
      event.preventDefault();
      command("pause");
    });
    jump.addEventListener("pointerdown", () => command("jump"));
    // A thumb that has jumped may go on to look around.
    for (const surface of /** @type {HTMLElement[]} */ ([canvas, jump])) {
      surface.addEventListener("pointerdown", (event) => this.#addFinger(event, surface === canvas));
    }
    window.addEventListener("pointermove", (event) => {
      const finger = this.fingers.get(event.pointerId);
      if (finger) finger.to = [event.clientX, event.clientY];
    });
    for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
      window.addEventListener(type, (event) => this.fingers.delete(event.pointerId));
    }
  }

  release() {
    this.fingers.clear();
  }

  /** @returns {DeviceInput} */
  take() {
    const input = { right: 0, forward: 0, yaw: 0, pitch: 0, jump: false, run: false };
    let [centre, tilt] = [["", ""], "none"];
    for (const finger of this.fingers.values()) {
      const [x, y] = [finger.to[0] - finger.from[0], finger.to[1] - finger.from[1]];
      if (finger.isStick) {
        const length = Math.hypot(x, y);
        const [full, most] = [Math.max(length, STICK_RADIUS / 2), Math.max(length / STICK_RADIUS, 1)];
        Object.assign(input, { right: x / full, forward: -y / full, run: length > RUNNING_TILT * STICK_RADIUS });
        [centre, tilt] = [finger.from.map((pixels) => `${pixels}px`), `${x / most}px ${y / most}px`];
      } else {
        input.yaw -= x * DEGREES_PER_PIXEL * settings.sensitivity;
        input.pitch -= y * DEGREES_PER_PIXEL * settings.sensitivity;
        finger.from = finger.to;
      }
    }
    [this.base.style.left, this.base.style.top, this.knob.style.translate] = [centre[0], centre[1], tilt];
    return input;
  }

  /**
   * @param {PointerEvent} event
   * @param {boolean} mayBeStick
   */
  #addFinger(event, mayBeStick) {
    if (event.pointerType === "mouse") return;
    const place = [event.clientX, event.clientY];
    const hasStick = [...this.fingers.values()].some((finger) => finger.isStick);
    const isStick = mayBeStick && !hasStick && event.clientX < innerWidth / 2;
    this.fingers.set(event.pointerId, { isStick, from: place, to: place });
  }
}
