// Runs the game: which level is open, whether it is played or paused, and the loop of frames.

import { adjustFocused, goBack, hideCard, isCardNew, moveFocus, showCard, showFailure } from "./cards.js";
import { info } from "./data.js";
import { element } from "./dom.js";
import { showNoteBox, showSaving } from "./forms.js";
import { connectedPad, Pad } from "./gamepad.js";
import { Keyboard } from "./keyboard.js";
import { showMenu } from "./menus.js";
import { MAX_CATCH_UP } from "./playback.js";
import { recordFrameTime, renderScale } from "./quality.js";
import { actionOf, change, settings } from "./settings.js";
import { Speaker } from "./sound.js";
import { loadStage } from "./stage.js";
import { isTryAtRisk } from "./storage.js";
import { TouchControls } from "./touch.js";

/** @import {Commands} from "./keyboard.js" */
/** @import {Stage} from "./stage.js" */

/** @param {unknown} error */
export function fail(error) {
  const cause = error instanceof Error ? error.message : String(error);
  showFailure(
    "The game has stopped",
    `Your tries are kept. Reload the page, or try another browser. The cause: ${cause}`,
  );
}

export class Session {
  /**
   * @param {WebAssembly.Module} core
   * @param {Stage} stage
   */
  constructor(core, stage) {
    this.core = core;
    this.stage = stage;
    this.canvas = /** @type {HTMLCanvasElement} */ (stage.gl.canvas);
    this.isPlaying = false;
    this.usesTouch = matchMedia("(pointer: coarse)").matches;
    this.keyboard = new Keyboard(this.canvas, this.#command);
    this.touch = new TouchControls(this.canvas, this.#command);
    this.pad = new Pad();
    this.speaker = new Speaker();
    this.clock = 0;
    this.request = 0;
    this.keepNote = () => {};
    this.#listen();
    stage.draw();
    this.#requestFrame(false);
    showMenu(this);
  }

  resume = () => {
    if (this.stage.game.outcome !== "playing" || this.stage.gl.isContextLost()) return this.#showMenu();
    hideCard();
    this.isPlaying = true;
    this.clock = performance.now();
    this.touch.root.hidden = !this.usesTouch;
    this.canvas.focus();
    this.speaker.resume(this.stage.level.music);
    if (!this.usesTouch) this.keyboard.capture();
    this.#requestFrame();
  };

  pause = () => {
    if (!this.isPlaying) return;
    this.isPlaying = false;
    this.touch.root.hidden = true;
    this.keyboard.release();
    this.touch.release();
    this.speaker.pause();
    this.stage.store();
    this.#showMenu();
    this.#requestFrame();
  };

  restart = () => {
    this.stage.restart();
    this.resume();
  };

  note = () => {
    const done = this.isPlaying ? this.resume : this.#showMenu;
    this.pause();
    const { playback, hud } = this.stage;
    this.keepNote = showNoteBox((text) => {
      playback.recording.pin(text, playback.eye, playback);
      hud.say("Note pinned");
      this.stage.store();
    }, done);
  };

  /** @param {number} number */
  open = (number) => {
    showCard([element("p", {}, "Loading…")], []);
    loadStage(this.stage.gl, this.core, info.levels[number])
      .then((stage) => {
        this.stage.close();
        this.stage = stage;
        this.#requestFrame();
        this.#showMenu();
      })
      .catch(fail);
  };

  #showMenu = () => {
    if (!this.stage.gl.isContextLost()) return showMenu(this);
    const text = "The browser has taken the graphics away. The game goes on when it gives them back.";
    showCard(
      [element("h1", {}, "One moment"), element("p", {}, text)],
      [["Save My Tries", () => showSaving(this.#showMenu)]],
    );
  };

  /** @type {Commands} */
  #command = (command) => {
    if (!this.isPlaying) return;
    if (command === "jump") this.stage.playback.isJumpPressed = true;
    else if (command === "minimap") change({ showsMinimap: !settings.showsMinimap });
    else if (command === "mute") {
      change({ isMuted: !settings.isMuted });
      this.stage.hud.say(settings.isMuted ? "Sound off" : "Sound on");
    } else this[command]();
  };

  get #isJustOver() {
    return this.stage.playback.isOver && isCardNew();
  }

  #listen() {
    const leave = () => {
      this.pause();
      this.keepNote();
    };
    window.addEventListener("blur", this.pause);
    window.addEventListener("pagehide", leave);
    document.addEventListener("visibilitychange", this.pause);
    window.addEventListener("beforeunload", (event) => isTryAtRisk() && event.preventDefault());
    window.addEventListener("resize", () => this.#requestFrame());
    window.addEventListener("gamepadconnected", () => this.#requestFrame());
    // The browser keeps Esc for itself while the pointer is locked, and only ends the lock.
    document.addEventListener("pointerlockchange", () => {
      if (!this.isPlaying) this.keyboard.release();
      else if (document.pointerLockElement) this.keyboard.isCaptured = true;
      else if (this.keyboard.isCaptured) this.pause();
    });
    // A browser also refuses a lock for a moment after Esc has ended one.
    document.addEventListener("pointerlockerror", () => {
      if (!connectedPad()) this.stage.hud.say("Click or drag to look around");
    });
    window.addEventListener("pointerdown", (event) => {
      this.usesTouch = event.pointerType !== "mouse";
      this.touch.root.hidden = !(this.usesTouch && this.isPlaying);
    });
    // Space presses a button, but here it may be a jump, and the card would be gone before it was read.
    for (const type of /** @type {const} */ (["keydown", "keyup"])) {
      window.addEventListener(type, (event) => event.code === "Space" && this.#isJustOver && event.preventDefault());
    }
    window.addEventListener("keydown", (event) => {
      if (!(event.target instanceof HTMLButtonElement) || event.repeat || !this.stage.game.ticks) return;
      if (event.code === settings.keys.note.code) {
        event.preventDefault();
        this.note();
      } else if (event.code === "KeyP") this.resume();
      else if (event.code === "F6") {
        event.preventDefault();
        this.restart();
      } else if (event.code === "KeyM" || event.code === "KeyN") {
        if (actionOf(event.code) || !document.querySelector(".controls, .figures")) return;
        change(event.code === "KeyM" ? { isMuted: !settings.isMuted } : { showsMinimap: !settings.showsMinimap });
        this.#showMenu();
        this.#requestFrame();
      }
    });
    this.canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault();
      leave();
      this.#showMenu();
    });
    this.canvas.addEventListener("webglcontextrestored", () => {
      this.stage.renderer = null;
      this.#showMenu();
      this.#requestFrame();
    });
  }

  #requestFrame(mustDraw = true) {
    cancelAnimationFrame(this.request);
    this.request = requestAnimationFrame(() => {
      try {
        this.#frame(mustDraw);
      } catch (error) {
        // Any call may fail between the loss of a context and the event that tells of it.
        if (this.stage.gl.isContextLost()) return;
        this.pause();
        fail(error);
      }
    });
  }

  /** @param {boolean} mustDraw */
  #frame(mustDraw) {
    for (const button of this.pad.presses()) this.#press(button);
    const { stage, isPlaying } = this;
    if (isPlaying) {
      const now = performance.now();
      const seconds = Math.min((now - this.clock) / 1000, MAX_CATCH_UP);
      if (!stage.renderer?.lighting.isHurrying) recordFrameTime(seconds);
      this.clock = now;
      stage.advance(seconds, [this.keyboard.take(seconds), this.touch.take(), this.pad.take(seconds)]);
      this.speaker.follow(stage.game);
    }
    if (isPlaying || mustDraw || stage.bake()) stage.draw(isPlaying ? renderScale() : 1);
    const isBaking = stage.renderer?.lighting.isWhole === false;
    if (isPlaying && stage.playback.isOver) this.pause();
    // A gamepad sends no events, so it is polled behind a card too.
    else if (this.isPlaying || isBaking || connectedPad()) this.#requestFrame(false);
  }

  /** @param {string} button */
  #press(button) {
    if (this.isPlaying) {
      if (button === "accept") this.#command("jump");
      else if (button === "pause" || button === "minimap") this.#command(button);
    } else if (this.#isJustOver) return;
    else if (button === "accept" || button === "pause") /** @type {HTMLElement} */ (document.activeElement).click();
    else if (button === "back") goBack();
    else if (button === "up" || button === "down") moveFocus(button === "down" ? 1 : -1);
    else if (button === "left" || button === "right") adjustFocused(button === "right" ? 1 : -1);
  }
}
