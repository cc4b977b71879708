// One level on the screen: its game, the try that is being played, and all that shows it.

import { info, TICK, unpackLevel } from "./data.js";
import { Game } from "./game.js";
import { Hud } from "./hud.js";
import { Minimap } from "./minimap.js";
import { decodePictures } from "./pictures.js";
import { Playback } from "./playback.js";
import { Recording } from "./recording.js";
import { Renderer } from "./renderer.js";
import { settings } from "./settings.js";
import { storeTry } from "./storage.js";
import { between, clamp, minus } from "./vectors.js";
import { View } from "./view.js";

/** @import {LevelInfo, Scene} from "./data.js" */
/** @import {DeviceInput} from "./keyboard.js" */

/** A denser screen gains little, and costs a phone its frame rate. */
const MAX_PIXEL_RATIO = 2;
/** In seconds. A try is stored this often, so a crash loses no more. */
const STORING_SECONDS = 1;
/** In milliseconds: how long a frame spends on baking light. The first spends none. */
const [IDLE_BAKING, PLAYING_BAKING] = [15, 3];

/**
 * @param {WebGL2RenderingContext} gl
 * @param {WebAssembly.Module} core
 * @param {LevelInfo} level
 */
export async function loadStage(gl, core, level) {
  const { world, scene } = await unpackLevel(level);
  return new Stage(gl, level, new Game(core, world), scene, await decodePictures(scene));
}

export class Stage {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {LevelInfo} level
   * @param {Game} game
   * @param {Scene} scene
   * @param {Map<string, ImageBitmap>} pictures
   */
  constructor(gl, level, game, scene, pictures) {
    this.gl = gl;
    this.level = level;
    this.game = game;
    this.scene = scene;
    this.pictures = pictures;
    /** @type {Renderer | null} It is made for the first frame, and again after the context was lost. */
    this.renderer = null;
    this.minimap = new Minimap(game);
    this.storedAt = 0;
    const [playback, hud] = this.#newTry();
    this.playback = playback;
    this.hud = hud;
  }

  restart() {
    this.store();
    this.hud.root.remove();
    [this.playback, this.hud] = this.#newTry();
  }

  close() {
    this.store();
    this.hud.root.remove();
    this.renderer?.release();
  }

  store() {
    const { id, snapshot } = this.playback.recording;
    storeTry(id, snapshot);
    this.storedAt = this.game.ticks;
  }

  get hasGhost() {
    return this.game.world.ghost.length > 0;
  }

  get #showsMinimap() {
    return info.hasMinimap && settings.showsMinimap;
  }

  /**
   * @param {number} seconds
   * @param {DeviceInput[]} inputs One of each device.
   */
  advance(seconds, inputs) {
    const { playback, game } = this;
    /** @param {"right" | "forward" | "yaw" | "pitch"} name */
    const sum = (name) => inputs.reduce((total, input) => total + input[name], 0);
    playback.turn(sum("yaw"), settings.invertsLook ? -sum("pitch") : sum("pitch"));
    const [jump, run] = [inputs.some((input) => input.jump), inputs.some((input) => input.run)];
    playback.advance(seconds, { right: clamp(sum("right"), -1, 1), forward: clamp(sum("forward"), -1, 1), jump, run });
    if (this.#showsMinimap) playback.recording.use("minimap");
    if (this.hasGhost && settings.racesGhost) playback.recording.use("ghost");
    if ((game.ticks - this.storedAt) * TICK >= STORING_SECONDS) this.store();
  }

  /** Bakes light without drawing, for the time behind a card. Returns true if the picture is worth drawing again. */
  bake() {
    const lighting = this.renderer?.lighting;
    if (!lighting || lighting.isWhole) return false;
    const wasHurrying = lighting.isHurrying;
    lighting.update(this.playback.eye, this.scene.states.bytes, IDLE_BAKING);
    return lighting.isWhole || wasHurrying !== lighting.isHurrying;
  }

  /** @param {number} scale The fraction of the width and the height that is drawn. */
  draw(scale = 1) {
    const { gl, game, playback, hud } = this;
    game.pose(playback.seconds);
    hud.follow();
    this.minimap.canvas.hidden = !this.#showsMinimap;
    if (this.#showsMinimap) this.minimap.draw(playback.yaw);
    if (gl.isContextLost()) return;
    const canvas = /** @type {HTMLCanvasElement} */ (gl.canvas);
    const pixelRatio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO) * scale;
    const [width, height] = [innerWidth, innerHeight].map((pixels) => Math.max(Math.round(pixels * pixelRatio), 1));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const budget = this.renderer ? PLAYING_BAKING : 0;
    this.renderer ??= new Renderer(gl, this.scene, this.pictures, game);
    const actors = game.world.actors.length;
    for (let actor = 0; actor < actors; actor++) {
      this.renderer.place(actor, game.isShown(actor) ? game.poses.vector("offset", actor) : null);
    }
    this.renderer.place(actors, this.#ghostFeet());
    const view = new View(playback, this.scene.lens, settings.fieldOfView, width / height);
    const [{ seconds }, pawn] = [playback, [0, -game.world.eyeHeight, 0, game.pawn.get("radius")]];
    this.renderer.draw(view, { seconds, pixelRatio, pawn, budget, drawnFraction: (mark) => hud.drawnFraction(mark) });
  }

  /** @returns {[Playback, Hud]} */
  #newTry() {
    this.game.restart();
    this.game.pose(0);
    this.storedAt = 0;
    const hud = new Hud(this.game);
    hud.root.append(this.minimap.canvas);
    /** @type {HTMLCanvasElement} */ (this.gl.canvas).after(hud.root);
    return [new Playback(new Recording(this.game, this.level)), hud];
  }

  /** Returns null while the ghost is not raced, or would fill the view. */
  #ghostFeet() {
    const { game } = this;
    const trail = game.world.ghost;
    if (!trail.length || !settings.racesGhost) return null;
    const along = Math.min(this.playback.seconds / TICK / info.ticks.trail, trail.length - 1);
    const [from, to] = [trail[Math.floor(along)], trail[Math.ceil(along)]];
    const isTeleport = Math.hypot(...minus(to, from)) > 4 * game.pawn.get("height");
    const feet = isTeleport ? from : between(from, to, along % 1);
    return Math.hypot(...minus(feet, game.feet)) < 3 * game.pawn.get("radius") ? null : feet;
  }
}
