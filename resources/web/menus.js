// The cards that a player chooses from: a level's title, the pause, the end of a try, and the list of levels.

import { showCard } from "./cards.js";
import { info, TICK } from "./data.js";
import { clockText, counted, element } from "./dom.js";
import { checkBox, showSaving, showSettings } from "./forms.js";
import { connectedPad } from "./gamepad.js";
import { actionOf, settings } from "./settings.js";
import { bestTicks, isTryAtRisk, tries } from "./storage.js";

/** @import {Choice, Part} from "./cards.js" */
/** @import {LevelInfo} from "./data.js" */
/** @import {Stage} from "./stage.js" */
/**
 * @typedef {object} MenuHost What the menus act on.
 * @property {Stage} stage
 * @property {{problem: string}} speaker
 * @property {boolean} usesTouch
 * @property {() => void} resume
 * @property {() => void} restart
 * @property {() => void} note
 * @property {(number: number) => void} open
 */

const AT_RISK = "This browser has no room to keep your tries. Save them before you close the page.";

/**
 * A letter loses its own use when an action is bound to it.
 * @param {string} letter
 * @param {string} use
 */
function unlessBound(letter, use, otherwise = {}) {
  return actionOf(`Key${letter}`) ? otherwise : { [letter]: use };
}

/** @param {boolean} usesTouch */
function controls(usesTouch) {
  const { forward, left, back, right, jump, run, note } = settings.keys;
  const walk = [forward, left, back, right].map((key) => key.label).join(" ");
  const keys = {
    [walk]: "Walk",
    "Mouse or arrows": "Look",
    [jump.label]: "Jump",
    [run.label]: "Run",
    [note.label]: "Note",
    ...unlessBound("P", "Pause or resume", { Esc: "Pause" }),
    ...unlessBound("M", settings.isMuted ? "Unmute" : "Mute"),
    ...(info.hasMinimap && unlessBound("N", "Minimap")),
    F6: "Restart",
  };
  const pad = { "Left stick": "Walk", "Right stick": "Look", A: "Jump", Trigger: "Run", Start: "Pause" };
  const touch = { "Left thumb": "Walk; push far to run", "Right thumb": "Look" };
  const listed = Object.entries(connectedPad() ? pad : usesTouch ? touch : keys);
  return element(
    "div",
    "controls",
    ...listed.map(([key, action]) => element("span", {}, element("kbd", {}, key), action)),
  );
}

/**
 * @param {LevelInfo} level
 * @param {boolean} usesTouch
 */
function briefing({ goal, description }, usesTouch) {
  return [
    element("p", "goal", goal),
    Boolean(description) && element("p", "description", description),
    controls(usesTouch),
  ];
}

function toggleFullScreen() {
  (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()).catch(
    () => {},
  );
}

/** @type {(title: string, value: string) => HTMLElement} */
const figure = (title, value) => element("div", {}, element("b", {}, value), element("span", "faint", title));

const SAVE = "Save My Tries";

/** @type {(host: MenuHost) => Choice} */
const saveChoice = (host) => [SAVE, () => showSaving(() => showMenu(host))];

/** @param {MenuHost} host */
function showLevels(host) {
  const best = bestTicks(info.levels);
  const buttons = info.levels.map(({ title }, number) => {
    const time =
      best[number] < Infinity ? element("span", "good", `✓ ${clockText(best[number] * TICK)}`) : element("span");
    const isOpen = info.levels[number] === host.stage.level;
    // Opening it again would end the try.
    const onclick = isOpen && host.stage.game.outcome === "playing" ? () => showMenu(host) : () => host.open(number);
    const properties = { onclick, autofocus: isOpen };
    return element("button", properties, element("span", {}, `${number + 1}. ${title}`), time);
  });
  const back = () => showMenu(host);
  showCard([element("h1", {}, info.title), element("div", "levels", ...buttons)], [["Back", back]], { onBack: back });
}

/**
 * @param {MenuHost} host
 * @returns {[Part[], Choice[]]}
 */
function titleCard({ stage, usesTouch, resume }) {
  const { level } = stage;
  const place = `${info.title} · Level ${info.levels.indexOf(level) + 1} of ${info.levels.length}`;
  // A game of one level goes by the game's title, since the level's may be only the name of its file.
  const parts = [
    info.levels.length > 1 && element("p", "faint", place),
    element("h1", {}, info.levels.length > 1 ? level.title : info.title),
    ...briefing(level, usesTouch),
  ];
  return [parts, [["Play", resume]]];
}

/**
 * @param {MenuHost} host
 * @returns {[Part[], Choice[]]}
 */
function pauseCard({ stage, usesTouch, resume, restart, note }) {
  const parts = [element("h1", {}, "Paused"), ...briefing(stage.level, usesTouch)];
  return [
    parts,
    [
      ["Resume", resume],
      ["Restart", restart],
      ["Pin a Note", note],
    ],
  ];
}

/**
 * @param {MenuHost} host
 * @returns {[Part[], Choice[]]}
 */
function endCard(host) {
  const { stage, restart, note, open } = host;
  const { game, level } = stage;
  const [best, next] = [bestTicks([level])[0], info.levels.indexOf(level) + 1];
  const isFinished = game.outcome === "finished";
  const figures = [
    figure("Time", clockText(game.ticks * TICK)),
    game.world.coinTotal > 0 && figure("Coins", `${game.coins} / ${game.world.coinTotal}`),
    best < Infinity && figure("Best", clockText(best * TICK)),
  ];
  const hasNext = isFinished && next < info.levels.length;
  const parts = [
    isFinished ? element("h1", "good", "Finished!") : element("h1", "bad", "Game Over"),
    element("div", "figures", ...figures),
    isFinished && !hasNext && element("p", {}, "Thank you for playing! Please save your tries for the designer."),
  ];
  return [
    parts,
    [
      hasNext && ["Next Level", () => open(next)],
      isFinished && !hasNext && saveChoice(host),
      [isFinished ? "Play Again" : "Try Again", restart],
      ["Pin a Note", note],
    ],
  ];
}

/**
 * Shows the card that suits how the try stands.
 * @param {MenuHost} host
 */
export function showMenu(host) {
  const { stage } = host;
  const card = stage.game.outcome !== "playing" ? endCard : stage.game.ticks ? pauseCard : titleCard;
  const [parts, choices] = card(host);
  const [back, redraw] = [() => showMenu(host), () => stage.draw()];
  const ghost = stage.hasGhost && element("label", {}, checkBox("racesGhost", redraw), "Race the ghost");
  choices.push(
    info.levels.length > 1 && ["Levels", () => showLevels(host)],
    ["Settings", () => showSettings(!host.usesTouch, redraw, back)],
    document.fullscreenEnabled === true && ["Full Screen", toggleFullScreen],
    tries().length > 0 && !choices.some((each) => each && each[0] === SAVE) && saveChoice(host),
  );
  const footer = isTryAtRisk()
    ? element("p", "warning", AT_RISK)
    : element("p", "faint", "Your tries are recorded, and stay in this browser.");
  const notes = stage.playback.recording.record.notes.length;
  parts.push(notes > 0 && element("p", "good", `${counted(notes, "note")} pinned`));
  showCard([...parts, ghost, Boolean(host.speaker.problem) && element("p", "faint", host.speaker.problem)], choices, {
    footer,
  });
}
