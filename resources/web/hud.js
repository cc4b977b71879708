// What is shown over the game: the score, hints, and a flash for a lost life.

import { info, TICK } from "./data.js";
import { clockText, counted, element, icon } from "./dom.js";

/** @import {Mark} from "./data.js" */
/** @import {Game} from "./game.js" */

const HEART = { path: "M0 .9-.85 0A.55.55 0 0 1 0-.62.55.55 0 0 1 .85 0Z", color: "#ff5a5f" };
const HOURGLASS = "M-.6-.9H.6V-.6L.1 0 .6.6V.9H-.6V.6L-.1 0-.6-.6Z";
const MAX_KEYS_SHOWN = 6;
const MAX_TIMERS_SHOWN = 3;
/** In seconds: how long a hint stays, with more for each letter of a message, and how long a change is outlined. */
const [HINT_SECONDS, SECONDS_PER_LETTER, CHANGE_SECONDS] = [2, 0.04, 1.5];

export class Hud {
  /** @param {Game} game It has been posed. */
  constructor(game) {
    this.game = game;
    this.score = element("div", "score");
    this.hint = element("div", { className: "hint", role: "status" });
    this.flash = element("div", "flash");
    this.root = element("div", "hud", this.flash, element("div", "crosshair"), this.score, this.hint);
    this.shownScore = "";
    this.said = { text: "", at: -Infinity };
    this.lastLockHint = "";
    this.hurtAt = -Infinity;
    this.changed = { actors: /** @type {number[]} */ ([]), at: -Infinity };
    this.last = this.#counts();
    this.presence = this.#presence();
  }

  /** @param {string} text */
  say(text) {
    this.said = { text, at: this.#now };
  }

  follow() {
    const [before, now] = [this.last, this.#counts()];
    this.last = now;
    if (now.lives < before.lives) {
      this.hurtAt = this.#now;
      this.flash.animate({ opacity: [1, 0] }, 450);
    }
    const found = now.keys.find((key) => !before.keys.includes(key));
    if (found) this.say(`You have ${found.phrase}`);
    // The lock may need less now.
    else if (now.held !== before.held && this.said.text === this.lastLockHint) this.said.at = -Infinity;
    const lock = this.#lockHint();
    this.lastLockHint = lock || this.lastLockHint;
    if (now.flips !== before.flips || now.lapses !== before.lapses) this.#announceChange(now.lapses > before.lapses);
    // A lock is touched for as long as the pawn stands by it, and must not hide what else is said.
    else if (lock && (lock === this.said.text || this.#now - this.said.at > HINT_SECONDS / 2)) this.say(lock);
    else if (now.checkpoint !== before.checkpoint) this.say("Checkpoint");
    const { game, said } = this;
    const message = game.world.actors[game.state.get("message")]?.message ?? "";
    const age = this.#now - game.state.get("message_tick") * TICK;
    const lines = [
      age < HINT_SECONDS + SECONDS_PER_LETTER * message.length && message,
      this.#now - this.hurtAt < HINT_SECONDS && now.lives && `Life lost: ${now.lives} left`,
      this.#now - said.at < HINT_SECONDS && said.text,
    ];
    const text = lines.filter(Boolean).join("\n");
    if (text !== this.hint.textContent) this.hint.textContent = text;
    this.#showScore();
  }

  /**
   * Returns how much of an outline, a lamp or a bar is drawn now.
   * @param {Mark} mark
   */
  drawnFraction({ actor, state }) {
    const { game, changed } = this;
    if (state === "absent") return Number(!game.poses.get("is_there", actor));
    if (state === "changed") return Number(this.#now - changed.at < CHANGE_SECONDS && changed.actors.includes(actor));
    if (state === "locked") return Number(game.isShown(actor) && this.#needs(actor).length > 0);
    const actors = game.tables["World.actors"];
    const [signal, seconds] = [actors.get("signal", actor), actors.get("timer_ticks", actor) * TICK];
    if (!game.isShown(actor) || !game.isOn(signal)) return 0;
    return (seconds && Math.min(game.timeLeft(signal) / seconds, 1)) || 1;
  }

  get #now() {
    return this.game.ticks * TICK;
  }

  #counts() {
    const { lives, keys, state } = this.game;
    return {
      lives,
      keys,
      held: state.get("vanished"),
      checkpoint: state.get("checkpoint"),
      flips: state.get("flips"),
      lapses: state.get("lapses"),
    };
  }

  #presence() {
    return this.game.world.actors.map((_, actor) => this.game.poses.get("is_there", actor));
  }

  /**
   * Says what a change of signals has done, such as "A gate opens".
   * @param {boolean} hasLapsed
   */
  #announceChange(hasLapsed) {
    const [before, now] = [this.presence, this.#presence()];
    const actors = now.flatMap((isThere, actor) => (isThere === before[actor] ? [] : [actor]));
    [this.presence, this.changed] = [now, { actors, at: this.#now }];
    /** @type {Map<string, {kind: string, verb: string, count: number}>} */
    const groups = new Map();
    for (const actor of actors) {
      const { kind } = this.game.world.actors[actor];
      const verb = (["gate", "door"].includes(kind) ? ["open", "shut"] : ["disappear", "appear"])[now[actor]];
      if (kind) groups.set(kind + verb, { kind, verb, count: (groups.get(kind + verb)?.count ?? 0) + 1 });
    }
    const largest = [...groups.values()].sort((a, b) => b.count - a.count).slice(0, 2);
    const parts = largest.map(({ kind, verb, count }) =>
      count > 1 ? `${counted(count, kind)} ${verb}` : `a ${kind} ${verb}s`,
    );
    const text = parts.join(", and ");
    this.say(text && hasLapsed ? `Time is up: ${text}` : text.replace(/^a/, "A"));
  }

  #lockHint() {
    const { game } = this;
    for (const actor of game.touched().filter((each) => each !== undefined)) {
      const [{ kind }, needs] = [game.world.actors[actor], this.#needs(actor)];
      if (kind === "gate") return "This gate is worked by a switch";
      if (needs.length) return `${kind === "door" ? "This door" : "The finish"} needs ${needs.join(" and ")}`;
    }
    return "";
  }

  /**
   * Returns words for the keys and the coins that a door or a finish still needs.
   * @param {number} actor
   */
  #needs(actor) {
    const { game } = this;
    const lacking = (game.world.actors[actor].keys ?? []).filter((bit) => !game.hasBit(bit));
    const coins = game.tables["World.actors"].get("coins", actor) - game.coins;
    return [
      lacking.length === 1 ? game.world.keys[lacking[0]].phrase : lacking.length && counted(lacking.length, "more key"),
      coins > 0 && counted(coins, "more coin"),
    ].filter(Boolean);
  }

  #showScore() {
    const { game } = this;
    const { keys, world } = game;
    /** @type {[{path: string, color: string} | null, string][]} */
    const entries = [
      [null, clockText(this.#now)],
      [HEART, String(game.lives)],
    ];
    if (world.coinTotal) entries.push([info.symbols.coin, `${game.coins} / ${world.coinTotal}`]);
    if (keys.length > MAX_KEYS_SHOWN) entries.push([info.symbols.key, String(keys.length)]);
    else for (const { color } of keys) entries.push([{ ...info.symbols.key, color }, ""]);
    const timers = world.signalColors.map((color, signal) => ({ color, left: game.timeLeft(signal) }));
    for (const { color, left } of timers
      .filter((each) => each.left)
      .sort((a, b) => a.left - b.left)
      .slice(0, MAX_TIMERS_SHOWN)) {
      entries.push([{ path: HOURGLASS, color }, `${left.toFixed(1)} s`]);
    }
    if (this.shownScore === JSON.stringify(entries)) return;
    this.shownScore = JSON.stringify(entries);
    this.score.replaceChildren(
      ...entries.map(([symbol, text]) => element("span", {}, symbol ? icon(symbol) : false, text)),
    );
  }
}
