// One run of a level. Every rule is in the core, which is the module that the editor runs.

import { TICK } from "./data.js";
import { Table } from "./table.js";

/** @import {Vector, World} from "./data.js" */
/** @typedef {{right: number, forward: number, yaw: number, pitch: number, jump: boolean, run: boolean}} Controls */
/** @typedef {{ticks: number, move?: number[], yaw?: number, pitch?: number, jump?: boolean, run?: boolean}} Input */

export const NONE = -1;
const OUTCOMES = ["playing", "finished", "failed"];
const PAGE_BYTES = 65536;

export class Game {
  /**
   * @param {WebAssembly.Module} core
   * @param {World} world
   */
  constructor(core, world) {
    const memory = new WebAssembly.Memory({ initial: Math.ceil(world.size / PAGE_BYTES) });
    const stack = new WebAssembly.Global({ value: "i32", mutable: true }, world.stack);
    const { exports } = new WebAssembly.Instance(core, { env: { __linear_memory: memory, __stack_pointer: stack } });
    for (const { address, bytes } of world.contents) new Uint8Array(memory.buffer).set(bytes, address);
    this.world = world;
    this.core = /** @type {Record<string, () => void>} */ (exports);
    this.tables = Object.fromEntries(
      Object.entries(world.tables).map(([name, layout]) => [name, new Table(memory.buffer, layout)]),
    );
    this.state = this.tables["Run.state"];
    this.pawn = this.tables["World.pawn"];
    this.poses = this.tables["Poses.poses"];
    this.firstState = this.state.bytes.slice();
    this.firstLives = this.lives;
    this.restart();
  }

  restart() {
    this.state.bytes.set(this.firstState);
    this.tables["Run.bits"].bytes.fill(0);
    this.tables["Run.head"].set({ inputs: 0, rows: 1 });
    this.core.play();
    this.hear();
  }

  /** Returns the left and the right volume of each sound that has begun since the last call. */
  hear() {
    this.core.hear();
    const { buffer, byteOffset, length } = this.tables["Ears.gains"].bytes;
    return new Float64Array(buffer, byteOffset, length / 8);
  }

  /**
   * Plays until the ticks are used up or the run ends. A yaw of NaN keeps the pawn's heading.
   * @param {Controls} controls
   */
  play({ right, forward, yaw, jump, run }, ticks = 1) {
    const inputs = this.tables["Run.inputs"];
    inputs.set({ ticks, right, forward, yaw, jump, run });
    while (inputs.get("ticks") > 0 && this.outcome === "playing") {
      this.tables["Run.head"].set({ inputs: 1, rows: this.tables["Run.feet"].rows });
      this.core.play();
    }
  }

  /**
   * Fills `poses` for a time.
   * @param {number} seconds
   */
  pose(seconds) {
    this.tables["Poses.seconds"].set({ "": seconds });
    this.core.pose();
  }

  /** @param {number} actor */
  isShown(actor) {
    return this.poses.get("is_there", actor) && !this.poses.get("is_gone", actor);
  }

  /** @param {number} bit */
  hasBit(bit) {
    return Boolean((this.tables["Run.bits"].bytes[bit >> 3] >> (bit & 7)) & 1);
  }

  /** @param {number} signal */
  isOn(signal) {
    return this.hasBit(this.world.keys.length + signal);
  }

  /**
   * Returns the seconds until a signal lapses, or 0 if it will not.
   * @param {number} signal
   */
  timeLeft(signal) {
    const word = this.tables["World.rules"].get("first_word") + 4 * signal;
    const lapse = this.tables["Run.bits"].view.getUint32(word, true);
    return lapse && (lapse - this.ticks) * TICK;
  }

  /** Returns the actors that the pawn touches. */
  touched() {
    this.core.touching();
    const count = this.tables["Run.head"].get("rows");
    return Array.from({ length: count }, (_, row) => this.world.actorOf[this.tables["Run.touching"].get("owner", row)]);
  }

  get keys() {
    return this.world.keys.filter((_, bit) => this.hasBit(bit));
  }

  get feet() {
    return this.state.vector("feet");
  }

  get ticks() {
    return this.state.get("ticks");
  }

  get lives() {
    return this.state.get("lives");
  }

  get coins() {
    return this.state.get("coins");
  }

  get isOnGround() {
    return Boolean(this.state.get("on_ground"));
  }

  get outcome() {
    return OUTCOMES[this.state.get("outcome")];
  }

  /** How often the pawn has been put somewhere else, by a respawn or a teleporter. */
  get relocations() {
    return this.state.get("respawns") + this.state.get("teleports");
  }
}

/**
 * Plays inputs as Python's `simulate` takes them, from the start.
 * @param {Game} game
 * @param {Input[]} inputs
 * @returns {{outcome: string, ticks: number, position: Vector, lives: number, coins: number}}
 */
export function simulate(game, inputs) {
  game.restart();
  inputs.forEach(({ ticks, move = [0, 0], yaw, jump = false, run = false }, index) => {
    if (!Number.isSafeInteger(ticks) || ticks < 0 || ![move[0], move[1], yaw ?? 0].every(Number.isFinite)) {
      throw new TypeError(`inputs[${index}] needs a whole number of ticks, and finite numbers for move and yaw`);
    }
    const longest = Math.max(Math.abs(move[0]), Math.abs(move[1]), 1);
    game.play({ right: move[0] / longest, forward: move[1] / longest, yaw: yaw ?? NaN, pitch: 0, jump, run }, ticks);
  });
  return { outcome: game.outcome, ticks: game.ticks, position: game.feet, lives: game.lives, coins: game.coins };
}
