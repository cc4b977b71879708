// The player's own settings, which hold for every game in this browser.

import { store, stored } from "./storage.js";

/** @typedef {{code: string, label: string}} Binding A key's place on the keyboard, and what is printed on it. */

/** @type {Record<string, Binding & {title: string}>} */
export const ACTIONS = {
  forward: { title: "Forward", code: "KeyW", label: "W" },
  left: { title: "Left", code: "KeyA", label: "A" },
  back: { title: "Back", code: "KeyS", label: "S" },
  right: { title: "Right", code: "KeyD", label: "D" },
  jump: { title: "Jump", code: "Space", label: "Space" },
  run: { title: "Run", code: "Shift", label: "Shift" },
  note: { title: "Note", code: "KeyT", label: "T" },
};

/** The least value, the greatest, and a slider's step. */
export const RANGES = { sensitivity: [0.1, 5, 0.05], fieldOfView: [40, 100, 1], volume: [0, 1, 0.05] };

const defaults = () => ({
  sensitivity: 1,
  fieldOfView: 64,
  invertsLook: false,
  volume: 0.8,
  isMuted: false,
  quality: "automatic",
  showsMinimap: true,
  racesGhost: false,
  tester: "",
  /** @type {Record<string, Binding>} */
  keys: { ...ACTIONS },
});

export const settings = defaults();

/** @param {string} code */
export function actionOf(code) {
  return Object.keys(ACTIONS).find((action) => settings.keys[action].code === code);
}

/**
 * If another action has the key, the two swap keys, so that none is left unbound.
 * @param {string} action
 * @param {Binding} key
 */
export function bind(action, key) {
  const other = actionOf(key.code) ?? action;
  change({ keys: { ...settings.keys, [other]: settings.keys[action], [action]: key } });
}

/** @param {Partial<typeof settings>} changes */
export function change(changes) {
  store("settings", Object.assign(settings, changes));
}

export function restoreDefaults() {
  change({ ...defaults(), tester: settings.tester });
}

/** A damaged value keeps its default. */
export function loadSettings() {
  const saved = stored("settings") ?? {};
  for (const [name, value] of Object.entries(defaults())) {
    const [low, high] = /** @type {Record<string, number[]>} */ (RANGES)[name] ?? [];
    const isUsable =
      typeof saved[name] === typeof value && name !== "keys" && !(saved[name] < low || saved[name] > high);
    if (isUsable) Object.assign(settings, { [name]: saved[name] });
  }
  for (const action of Object.keys(ACTIONS)) {
    const key = saved.keys?.[action];
    if (typeof key?.code === "string" && typeof key.label === "string") settings.keys[action] = key;
  }
}
