// Shows one card at a time over the game, and moves among its buttons by the arrow keys or a gamepad.

import { element } from "./dom.js";
import { clamp } from "./vectors.js";

/** @typedef {Node | string | false} Part */
/** @typedef {[title: string, action: () => void] | false} Choice */

const shade = element("div", "shade");
/** @type {(() => void) | null} */
let back = null;
/** In milliseconds: how long a card ignores a jump that came too late for the game. */
const LATE_JUMP = 700;
let shownAt = -Infinity;

/**
 * The first choice is the one that Enter takes. `onBack` is what Esc does.
 * @param {Part[]} parts
 * @param {Choice[]} choices
 * @param {{onBack?: () => void, footer?: Part}} more
 */
export function showCard(parts, choices, { onBack, footer = false } = {}) {
  const buttons = choices
    .filter((choice) => choice !== false)
    .map(([title, action], place) => element("button", { className: place ? "" : "first", onclick: action }, title));
  const card = element(
    "div",
    { className: "card", role: "dialog" },
    ...parts,
    element("div", "buttons", ...buttons),
    footer,
  );
  shade.replaceChildren(card);
  if (!shade.isConnected) shownAt = performance.now();
  document.body.append(shade);
  back = onBack ?? null;
  /** @type {HTMLElement | undefined} */ (card.querySelector("[autofocus]") ?? buttons[0])?.focus({
    preventScroll: true,
  });
}

export function hideCard() {
  shade.remove();
  back = null;
}

/** Whether the card has only just interrupted the game. */
export const isCardNew = () => performance.now() - shownAt < LATE_JUMP;

export function goBack() {
  back?.();
}

export const focusStops = () => /** @type {HTMLElement[]} */ ([...shade.querySelectorAll("button, input, select")]);

/** @param {number} step */
export function moveFocus(step) {
  const stops = focusStops();
  const at = stops.indexOf(/** @type {HTMLElement} */ (document.activeElement));
  stops.at((at + step) % stops.length)?.focus();
}

/**
 * Steps the focused slider or list, or toggles a tick box, as the left and right arrow keys do. From anything else, it
 * moves the focus.
 * @param {number} step
 */
export function adjustFocused(step) {
  const field = document.activeElement;
  if (field instanceof HTMLInputElement && field.type === "checkbox") return field.click();
  if (field instanceof HTMLSelectElement) field.selectedIndex = clamp(field.selectedIndex + step, 0, field.length - 1);
  else if (field instanceof HTMLInputElement && field.type === "range") field.stepUp(step);
  else return moveFocus(step);
  field.dispatchEvent(new Event("input"));
}

/**
 * A card with nothing to choose, for when the game cannot go on.
 * @param {string} title
 * @param {string} text
 */
export function showFailure(title, text) {
  showCard([element("h1", "bad", title), element("p", {}, text)], []);
}

window.addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof HTMLElement && event.target.matches("textarea, [type=text]");
  if (event.code === "Escape") goBack();
  // A click on the card's text takes the focus from its buttons.
  else if (event.code === "Enter" && event.target === document.body && shade.isConnected)
    /** @type {HTMLElement | null} */ (shade.querySelector(".first"))?.click();
  else if (!isTyping && (event.code === "ArrowDown" || event.code === "ArrowUp"))
    moveFocus(event.code === "ArrowUp" ? -1 : 1);
  else if (
    event.target instanceof HTMLElement &&
    event.target.matches("button, [type=checkbox]") &&
    (event.code === "ArrowRight" || event.code === "ArrowLeft")
  ) {
    // These turn the view in play, so one that is still down must not move the focus.
    if (!event.repeat) adjustFocused(event.code === "ArrowLeft" ? -1 : 1);
  }
  // A key that is still down from play must not press a button, or type.
  else if (!event.repeat || event.key.length > 1) return;
  event.preventDefault();
});

// A click beside the card would leave the keyboard with nothing to act on.
shade.addEventListener("mousedown", (event) => event.target === shade && event.preventDefault());
