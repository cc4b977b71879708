// Keeps the tries and the settings in the browser. What it refuses stays in memory, until the tab is closed.

import { info } from "./data.js";

/** @import {LevelInfo} from "./data.js" */
/** @import {Try} from "./recording.js" */

// Pages that are opened from a disk may share one storage.
const PREFIX = "leveleditor:";
const TRY_PREFIX = `${info.id}:try:`;

/** @type {Map<string, string>} */
const refused = new Map();

/**
 * @param {string} key
 * @param {unknown} value
 */
export function store(key, value) {
  const text = JSON.stringify(value);
  try {
    localStorage.setItem(PREFIX + key, text);
    refused.delete(key);
  } catch {
    refused.set(key, text);
  }
}

/**
 * Returns null for a value that is missing or damaged.
 * @param {string} key
 */
export function stored(key) {
  try {
    return JSON.parse(refused.get(key) ?? localStorage.getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

function tryKeys() {
  const keys = [...refused.keys()];
  try {
    keys.push(...Object.keys(localStorage).map((key) => key.replace(PREFIX, "")));
  } catch {
    // The browser allows no storage.
  }
  return [...new Set(keys)].filter((key) => key.startsWith(TRY_PREFIX)).sort();
}

/**
 * @param {string} id
 * @param {Try} soFar
 */
export function storeTry(id, soFar) {
  if (soFar.result.ticks || soFar.notes.length) store(TRY_PREFIX + id, soFar);
}

/** @returns {Try[]} All of this game's, the oldest first. */
export function tries() {
  return tryKeys()
    .map(stored)
    .filter((each) => each?.origin && each.result && Array.isArray(each.inputs));
}

export function isTryAtRisk() {
  return [...refused.keys()].some((key) => key.startsWith(TRY_PREFIX));
}

/**
 * Returns the fewest ticks in which each level has been finished, or Infinity.
 * @param {LevelInfo[]} levels
 */
export function bestTicks(levels) {
  const finished = tries().filter((each) => each.result.outcome === "finished");
  return levels.map(({ title, fingerprint }) => {
    const own = finished.filter(({ origin }) => origin.fingerprint === fingerprint && origin.level === title);
    return Math.min(...own.map((each) => each.result.ticks));
  });
}
