// Keeps the tries and the settings in the browser. What it refuses stays in memory, until the tab is closed.

import { info } from "./data.js";

/** @import {LevelInfo} from "./data.js" */
/** @import {Try} from "./recording.js" */

// Pages that are opened from a disk may share one storage.
const PREFIX = "leveleditor:";
const TRY_PREFIX = `${info.id}:try:`;

/** @type {Map<string, string>} */
const unstored = new Map();

/**
 * @param {string} key
 * @param {unknown} value
 */
export function store(key, value) {
  const text = JSON.stringify(value);
  try {
    localStorage.setItem(PREFIX + key, text);
    unstored.delete(key);
  } catch {
    unstored.set(key, text);
  }
}

/**
 * Returns null for a value that is missing or damaged.
 * @param {string} key
 */
export function stored(key) {
  try {
    return JSON.parse(unstored.get(key) ?? localStorage.getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

function tryKeys() {
  const keys = [...unstored.keys()];
  try {
    keys.push(...Object.keys(localStorage).map((key) => key.replace(PREFIX, "")));
  } catch {
    // The browser allows no storage.
  }
  return [...new Set(keys)].filter((key) => key.startsWith(TRY_PREFIX)).sort();
}

/**
 * @param {string} id
 * @param {Try} snapshot
 */
export function storeTry(id, snapshot) {
  if (snapshot.result.ticks || snapshot.notes.length) store(TRY_PREFIX + id, snapshot);
}

/** @returns {Try[]} All of this game's, the oldest first. */
export function tries() {
  return tryKeys()
    .map(stored)
    .filter((each) => each?.origin && each.result && Array.isArray(each.inputs));
}

export function isTryAtRisk() {
  return [...unstored.keys()].some((key) => key.startsWith(TRY_PREFIX));
}

/**
 * Returns the fewest ticks in which each level has been finished, or Infinity.
 * @param {LevelInfo[]} levels
 */
export function bestTicks(levels) {
  const finished = tries().filter((each) => each.result.outcome === "finished");
  return levels.map((level) =>
    Math.min(...finished.filter((each) => isTryOf(each, level)).map((each) => each.result.ticks)),
  );
}

/** Returns the number of the level that was played last, or of the next if that try finished it. */
export function levelToResume() {
  const last = tries().at(-1);
  const number = last ? info.levels.findIndex((level) => isTryOf(last, level)) : 0;
  return Math.max(number + Number(last?.result.outcome === "finished"), 0) % info.levels.length;
}

/**
 * @param {Try} played
 * @param {LevelInfo} level
 */
function isTryOf({ origin }, { title, fingerprint }) {
  return origin.fingerprint === fingerprint && origin.level === title;
}
