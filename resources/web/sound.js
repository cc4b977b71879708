// Plays the sounds that the core hears, and the level's music. Without them, the game goes on.

import { fromBase64, info, unpack } from "./data.js";
import { settings } from "./settings.js";

/** @import {Packed} from "./data.js" */
/** @import {Game} from "./game.js" */

export class Speaker {
  /** @type {AudioContext | null} A browser allows one only after a click or a key. */
  context = null;
  /** @type {GainNode | null} */
  volume = null;
  /** @type {AudioBuffer[]} */
  sounds = [];
  /** @type {{number: number | null, player?: AudioBufferSourceNode, gain?: GainNode}} */
  music = { number: null };
  problem = "";
  isPaused = true;

  /** @param {number | null} music The number of the level's. */
  async resume(music) {
    this.isPaused = false;
    try {
      const isFirst = !this.context;
      const context = this.context ?? new AudioContext();
      this.context = context;
      if (isFirst) {
        this.volume = new GainNode(context, { gain: 0 });
        this.volume.connect(context.destination);
      }
      context.resume().catch(() => {});
      const decode = async (/** @type {Packed} */ each) => context.decodeAudioData((await unpack(each)).buffer);
      if (isFirst) this.sounds = await Promise.all(info.sounds.map(decode));
    } catch {
      this.problem = "There is no sound: the browser cannot play it.";
      return;
    }
    await this.#playMusic(music).catch(() => {
      this.problem = "This browser cannot play the music.";
    });
  }

  /** Sounds that have begun ring out. */
  pause() {
    this.isPaused = true;
    this.#runMusic();
  }

  /** @param {Game} game */
  follow(game) {
    const { context, volume } = this;
    const gains = game.hear();
    if (!context || !volume) return;
    // The ear hears the square of the volume as even steps.
    volume.gain.value = settings.isMuted ? 0 : settings.volume ** 2;
    this.sounds.forEach((buffer, sound) => {
      if (!gains[2 * sound] && !gains[2 * sound + 1]) return;
      const [source, merger] = [new AudioBufferSourceNode(context, { buffer }), context.createChannelMerger(2)];
      for (const side of [0, 1]) {
        source.connect(new GainNode(context, { gain: gains[2 * sound + side] })).connect(merger, 0, side);
      }
      merger.connect(volume);
      source.start();
    });
  }

  /** @param {number | null} number */
  async #playMusic(number) {
    const { context, volume } = this;
    if (number !== this.music.number && context && volume) {
      this.music.player?.stop();
      /** @type {typeof this.music} */
      const music = { number };
      this.music = music;
      if (number === null) return;
      const buffer = await context.decodeAudioData(fromBase64(info.music.files[number]).buffer);
      if (this.music !== music) return;
      music.player = new AudioBufferSourceNode(context, { buffer, loop: true, playbackRate: 0 });
      music.gain = new GainNode(context, { gain: 0 });
      music.player.connect(music.gain).connect(volume);
      music.player.start();
    }
    this.#runMusic();
  }

  #runMusic() {
    const { player, gain } = this.music;
    if (!player || !gain) return;
    player.playbackRate.value = Number(!this.isPaused);
    gain.gain.value = this.isPaused ? 0 : info.music.gain;
  }
}
