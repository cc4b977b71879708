// Chooses how many pixels to draw, to hold the frame rate. render/quality.py explains the thresholds.

import { info } from "./data.js";
import { settings } from "./settings.js";

const { scales, choices, slow, quick, frames, tolerance } = info.quality;
let [step, hasRisen, waiting, patience] = [0, false, 0, info.quality.patience];
const stepTimes = scales.map(() => Infinity);
/** @type {number[]} */
const times = [];

export function renderScale() {
  return choices[settings.quality] ?? scales[step];
}

/** @param {number} seconds The time of a frame. */
export function recordFrameTime(seconds) {
  if (choices[settings.quality] || times.push(seconds) < frames) return;
  const [time, hadRisen] = [times.splice(0).sort((a, b) => a - b)[frames >> 1], hasRisen];
  [stepTimes[step], hasRisen] = [time, false];
  if (--waiting > 0) return;
  if (time > slow) {
    const isLowest = step === scales.length - 1;
    step = isLowest ? stepTimes.findIndex((each) => each <= tolerance * Math.min(...stepTimes)) : step + 1;
    if (isLowest || hadRisen) [waiting, patience] = [patience, 2 * patience];
  } else if (time < quick && step) {
    [step, hasRisen] = [step - 1, true];
  }
}
