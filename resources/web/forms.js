// The cards that ask for something: the settings, a note, and a name to save the tries under.

import { focusStops, showCard } from "./cards.js";
import { info } from "./data.js";
import { counted, element } from "./dom.js";
import { codeOf } from "./keyboard.js";
import { bundleOf } from "./recording.js";
import { ACTIONS, bind, change, RANGES, restoreDefaults, settings } from "./settings.js";
import { tries } from "./storage.js";

const MAX_NOTE_LENGTH = 2000;
const MAX_NAME_LENGTH = 60;
const BINDABLE = /^(Key.|Digit.|Arrow.*|Space|Shift)$/;

/**
 * @param {"invertsLook" | "showsMinimap" | "racesGhost" | "isMuted"} name
 * @param {() => void} changed
 */
export function checkBox(name, changed) {
  const box = element("input", { type: "checkbox", checked: settings[name] });
  box.addEventListener("change", () => {
    change({ [name]: box.checked });
    changed();
  });
  return box;
}

/**
 * @param {keyof typeof RANGES} name
 * @param {() => void} changed
 */
function slider(name, changed) {
  const [min, max, step] = RANGES[name].map(String);
  const input = element("input", { type: "range", min, max, step, value: String(settings[name]) });
  const shown = element("output", "faint");
  const show = () => {
    shown.textContent = name === "fieldOfView" ? `${input.value}°` : `${Math.round(100 * input.valueAsNumber)}%`;
  };
  input.addEventListener("input", () => {
    change({ [name]: input.valueAsNumber });
    show();
    changed();
  });
  show();
  return element("span", "slider", input, shown);
}

function qualityList() {
  const options = Object.keys(info.quality.choices).map((value) =>
    element("option", { value, selected: value === settings.quality }, value[0].toUpperCase() + value.slice(1)),
  );
  const list = element("select", {}, ...options);
  list.addEventListener("input", () => change({ quality: list.value }));
  return list;
}

/**
 * @param {string} action
 * @param {() => void} bound
 */
function keyButton(action, bound) {
  const button = element("button", {}, settings.keys[action].label);
  /** @param {KeyboardEvent} event */
  const listen = (event) => {
    event.preventDefault();
    event.stopPropagation();
    const code = codeOf(event);
    const label = /^(Key|Digit)/.test(code) ? event.key.toUpperCase() : code.replace("Arrow", "");
    if (BINDABLE.test(code)) bind(action, { code, label });
    // The card is made anew only after the release, which would otherwise press its first button.
    if (BINDABLE.test(code) || code === "Escape") button.addEventListener("keyup", bound, { once: true });
  };
  button.addEventListener("click", () => {
    button.textContent = "Press a key…";
    button.focus();
    button.addEventListener("keydown", listen);
  });
  button.addEventListener("blur", () => {
    button.textContent = settings.keys[action].label;
    button.removeEventListener("keydown", listen);
  });
  return button;
}

/**
 * @param {boolean} hasKeys
 * @param {() => void} redraw
 * @param {() => void} done
 */
export function showSettings(hasKeys, redraw, done) {
  const again = () => {
    const place = focusStops().indexOf(/** @type {HTMLElement} */ (document.activeElement));
    redraw();
    showSettings(hasKeys, redraw, done);
    focusStops()[place]?.focus();
  };
  const restore = () => {
    restoreDefaults();
    again();
  };
  /** @type {(title: string, input: HTMLElement) => HTMLElement} */
  const field = (title, input) => element("label", {}, title, input);
  const looking = [
    field("Sensitivity", slider("sensitivity", redraw)),
    field("Field of view", slider("fieldOfView", redraw)),
    field("Volume", slider("volume", redraw)),
    field("Mute", checkBox("isMuted", redraw)),
    field("Quality", qualityList()),
    field("Invert up and down", checkBox("invertsLook", redraw)),
    info.hasMinimap && field("Minimap", checkBox("showsMinimap", redraw)),
  ];
  const keys = Object.entries(ACTIONS).map(([action, { title }]) => field(title, keyButton(action, again)));
  const parts = [
    element("h1", {}, "Settings"),
    element("div", "fields", ...looking),
    hasKeys && element("div", "fields", ...keys),
  ];
  showCard(
    parts,
    [
      ["Done", done],
      ["Restore Defaults", restore],
    ],
    { onBack: done },
  );
}

/**
 * Shift+Enter stays a line break, and an input method keeps its own Enter.
 * @param {HTMLElement} field
 * @param {() => void} action
 */
function onEnter(field, action) {
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    action();
  });
}

/**
 * @param {(text: string) => void} pin
 * @param {() => void} done
 * @returns {() => void} It keeps what has been typed, if something interrupts the note.
 */
export function showNoteBox(pin, done) {
  const box = element("textarea", { rows: 3, maxLength: MAX_NOTE_LENGTH, autofocus: true, ariaLabel: "Note" });
  const keep = () => {
    if (box.isConnected && box.value.trim()) pin(box.value.trim());
    box.value = "";
  };
  const accept = () => {
    keep();
    done();
  };
  onEnter(box, accept);
  const parts = [
    element("h1", {}, "Note for the designer"),
    element("p", "faint", "It is pinned to this spot and view."),
    box,
  ];
  showCard(
    parts,
    [
      ["Pin the Note", accept],
      ["Cancel", done],
    ],
    { onBack: done },
  );
  return keep;
}

/** @param {() => void} done */
export function showSaving(done) {
  const name = element("input", {
    type: "text",
    value: settings.tester,
    maxLength: MAX_NAME_LENGTH,
    autofocus: true,
    placeholder: "Your name, if you like",
    ariaLabel: "Your name",
  });
  const all = tries();
  const save = () => {
    change({ tester: name.value.trim() });
    const stem =
      `${info.title.slice(0, MAX_NAME_LENGTH)} ${settings.tester}`.match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "tries";
    const download = `${stem}.runs.json`;
    const href = URL.createObjectURL(new Blob([bundleOf(all, settings.tester)], { type: "application/json" }));
    element("a", { href, download }).click();
    const text = `${download} is in your downloads. Please send it to the designer. If you have saved before, send the newest copy.`;
    showCard([element("h1", "good", "Saved"), element("p", {}, text)], [["Done", done]], { onBack: done });
  };
  onEnter(name, save);
  const notes = all.reduce((sum, each) => sum + each.notes.length, 0);
  const text = `One file holds your ${counted(all.length, "try")}${notes ? ` and ${counted(notes, "note")}` : ""}, for you to send to the designer. This page sends nothing by itself.`;
  showCard(
    [element("h1", {}, "Save My Tries"), element("p", {}, text), name],
    [
      ["Save", save],
      ["Back", done],
    ],
    { onBack: done },
  );
  name.select();
}
