// Records a try. It plays the ticks itself, from the very numbers that it keeps, so a replay cannot differ.

import { info, TICK } from "./data.js";
import { rounded } from "./vectors.js";

/** @import {LevelInfo, Vector} from "./data.js" */
/** @import {Controls, Game} from "./game.js" */
/**
 * A run file, except that each input is a row, which takes less storage.
 * @typedef {object} Try
 * @property {{level: string, fingerprint: string, platform: string, physics: number, time: string, aids: string[]}} origin
 * @property {{outcome: string, ticks: number, coins: number} & Record<string, unknown>} result
 * @property {object[]} notes
 * @property {object[]} deaths
 * @property {number[]} respawns
 * @property {number[][]} trail
 * @property {number[][]} inputs Rows of ticks, right, forward, yaw, pitch, jump and run.
 */

/** @param {Vector} point */
const toMillimetres = (point) => point.map((value) => rounded(value, 3));

/** @param {{yaw: number, pitch: number}} look */
const roundedLook = ({ yaw, pitch }) => ({
  yaw: rounded(yaw - 360 * Math.round(yaw / 360), 2),
  pitch: rounded(pitch, 1),
});

/** Returns the local time, as in 2026-03-01T14:05:09.250+01:00. Its milliseconds tell one try from another. */
function localTime() {
  const minutes = -new Date().getTimezoneOffset();
  const zone = new Date(Math.abs(minutes) * 60000).toISOString().slice(11, 16);
  return `${new Date(Date.now() + minutes * 60000).toISOString().slice(0, 23)}${minutes < 0 ? "-" : "+"}${zone}`;
}

export class Recording {
  /**
   * @param {Game} game
   * @param {LevelInfo} level
   */
  constructor(game, level) {
    this.game = game;
    this.id = `${Date.now()}-${Math.random().toString(36).slice(2)}`;
    const origin = { level: level.title, fingerprint: level.fingerprint, platform: "web", physics: info.runs.physics };
    /** @type {Omit<Try, "result">} */
    this.record = {
      origin: { ...origin, time: localTime(), aids: [] },
      notes: [],
      deaths: [],
      respawns: [],
      trail: [[0, ...toMillimetres(game.feet)]],
      inputs: [],
    };
    /** @type {Controls | null} The last input, unless the next must take a new look. */
    this.held = null;
    this.stood = game.feet;
  }

  /** @param {Controls} controls */
  step(controls) {
    const { game, record } = this;
    const [before, lives, relocations] = [game.feet, game.lives, game.relocations];
    const fall = (game.pawn.get("gravity") * TICK - game.state.vector("velocity")[1]) * TICK;
    const fell = !game.isOnGround && before[1] - fall < game.tables["World.rules"].get("kill_height");
    game.play(this.#hold(controls));
    const isRelocated = game.relocations !== relocations;
    if (game.lives < lives) {
      const position = toMillimetres(fell ? this.stood : isRelocated ? before : game.feet);
      record.deaths.push({ tick: game.ticks, position, fell });
    }
    if (isRelocated) {
      this.#mark(game.ticks - 1, before);
      record.respawns.push(game.ticks);
      this.held = null;
    }
    if (isRelocated || game.ticks % info.ticks.trail === 0) this.#mark(game.ticks, game.feet);
    if (isRelocated || game.isOnGround) this.stood = game.feet;
  }

  /**
   * @param {string} text
   * @param {Vector} eye
   * @param {{yaw: number, pitch: number}} look
   */
  pin(text, eye, look) {
    const place = { position: toMillimetres(this.game.feet), eye: toMillimetres(eye), ...roundedLook(look) };
    this.record.notes.push({ tick: this.game.ticks, ...place, text: wellFormed(text) });
  }

  /** @param {string} aid */
  use(aid) {
    if (!this.record.origin.aids.includes(aid)) this.record.origin.aids.push(aid);
  }

  /** @returns {Try} */
  get snapshot() {
    const { game, record } = this;
    const { outcome, ticks, lives, coins } = game;
    const totals = { lives_lost: game.firstLives - lives, coin_total: game.world.coinTotal };
    const end = record.trail[record.trail.length - 1][0] < ticks ? [[ticks, ...toMillimetres(game.feet)]] : [];
    const result = { outcome, ticks, lives, coins, ...totals, keys: game.keys.map((key) => key.name) };
    return { ...record, result, trail: [...record.trail, ...end] };
  }

  /**
   * The look and a stick's tilt are taken only every few ticks, or a try would hold an input for every frame.
   * @param {Controls} controls
   */
  #hold(controls) {
    const { inputs } = this.record;
    const last = inputs[inputs.length - 1];
    const move = { right: rounded(controls.right, 2), forward: rounded(controls.forward, 2) };
    const wanted = { ...controls, ...move, ...roundedLook(controls) };
    /** @param {Controls} each */
    const buttons = (each) => [Math.sign(each.right), Math.sign(each.forward), each.jump, each.run].join();
    const held = this.held && last[0] < info.ticks.look && buttons(this.held) === buttons(wanted) ? this.held : wanted;
    const row = [held.right, held.forward, held.yaw, held.pitch, Number(held.jump), Number(held.run)];
    if (last && row.every((value, place) => value === last[place + 1])) last[0]++;
    else inputs.push([1, ...row]);
    this.held = held;
    return held;
  }

  /**
   * @param {number} tick
   * @param {Vector} feet
   */
  #mark(tick, feet) {
    const { trail } = this.record;
    if (tick > trail[trail.length - 1][0]) trail.push([tick, ...toMillimetres(feet)]);
  }
}

/**
 * Replaces any half of a character, which no run file may hold.
 * @param {string} text
 */
function wellFormed(text) {
  return new TextDecoder().decode(new TextEncoder().encode(text));
}

/**
 * Returns the text of one file of runs. Each is on a line of its own, so a file that is cut off loses only one.
 * @param {Try[]} tries
 * @param {string} tester
 */
export function bundleOf(tries, tester) {
  const { format, bundleFormat, version } = info.runs;
  const lines = tries.map(({ origin, result, inputs: rows, ...lists }) => {
    const inputs = rows.map(([ticks, right, forward, yaw, pitch, jump, run]) => {
      return { ticks, move: [right, forward], yaw, pitch, ...(jump && { jump: true }), ...(run && { run: true }) };
    });
    return JSON.stringify({
      format,
      version,
      origin: { ...origin, tester: wellFormed(tester) },
      result,
      ...lists,
      inputs,
    });
  });
  return `{"format": "${bundleFormat}", "version": ${version}, "runs": [\n${lines.join(",\n")}\n]}\n`;
}
