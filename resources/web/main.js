// Starts the game, or says what the browser lacks.

import { showFailure } from "./cards.js";
import { info, unpack, unpackLevel } from "./data.js";
import { element } from "./dom.js";
import { Game, simulate } from "./game.js";
import { contextOf } from "./gl.js";
import { fail, Session } from "./session.js";
import { loadSettings } from "./settings.js";
import { loadStage } from "./stage.js";
import { levelToResume } from "./storage.js";

/** @import {World} from "./data.js" */
/** @import {Input} from "./game.js" */

/**
 * @param {string} feature
 * @param {string} advice
 */
function lacks(feature, advice = "Update it, or open this file in another browser.") {
  showFailure(
    "This browser cannot play the game",
    `The game needs ${feature}, which it lacks or has turned off. ${advice}`,
  );
}

/**
 * Gives scripts the page's one function. It plays in a game of its own.
 * @param {WebAssembly.Module} core
 * @param {World} world
 */
function offerSimulate(core, world) {
  Object.assign(window, {
    leveleditor: { simulate: (/** @type {Input[]} */ inputs) => simulate(new Game(core, world), inputs) },
  });
}

async function start() {
  if (typeof WebAssembly !== "object") return lacks("WebAssembly");
  if (typeof DecompressionStream !== "function") return lacks("compression streams");
  loadSettings();
  const compiling = unpack(info.core).then((bytes) => WebAssembly.compile(bytes));
  const gl = contextOf(/** @type {HTMLCanvasElement} */ (document.getElementById("view")));
  const core = await compiling;
  const first = levelToResume();
  const stage = gl && (await loadStage(gl, core, info.levels[first]));
  offerSimulate(core, stage && !first ? stage.game.world : (await unpackLevel(info.levels[0])).world);
  if (stage) new Session(core, stage);
  else lacks("WebGL 2", "Turn on hardware acceleration in its settings, or open this file in another browser.");
}

// A frame whose document is still open holds back the page's load event, so that a script finds the game ready then.
const loading = document.body.appendChild(element("iframe", { hidden: true }));
loading.contentDocument?.open();
start()
  .catch(fail)
  .finally(() => {
    loading.contentDocument?.close();
    loading.remove();
  });
