// Chooses how many pixels to draw, to hold the frame rate. render/quality.py explains the thresholds.

import { info } from "./data.js";
import { settings } from "./settings.js";
import { clamp } from "./vectors.js";

const { scales, choices, slow, quick, frames, leastGain } = info.quality;
let [step, lastMove, before, waiting, patience] = [0, 0, 0, 0, info.quality.patience];
/** @type {number[]} */
const times = [];

export function renderScale() {
  return choices[settings.quality] ?? scales[step];
}

/** @param {number} seconds The time of a frame. */
export function noteFrame(seconds) {
  if (choices[settings.quality] || times.push(seconds) < frames) return;
  const [time, last] = [times.splice(0).sort((a, b) => a - b)[frames >> 1], lastMove];
  [lastMove, waiting] = [0, waiting - 1];
  if ((last > 0 && time > leastGain * before) || (last < 0 && time > slow)) {
    [step, waiting, patience] = [step - last, patience, 2 * patience];
  } else if (waiting <= 0) {
    const next = clamp(step + Number(time > slow) - Number(time < quick), 0, scales.length - 1);
    [step, lastMove, before] = [next, next - step, time];
  }
}
