// The minimap: what the pawn can meet on its storey, turned so that ahead is up.

import { element } from "./dom.js";
import { NONE } from "./game.js";
import { minus, plus, radians } from "./vectors.js";

/** @import {Vector} from "./data.js" */
/** @import {Game} from "./game.js" */
/** @typedef {{actor: number, bottom: number, top: number, radius: number, outline: Path2D}} Shape */

const PIXELS = 300;
/** The map spans this many pawn heights, so that it suits a level of any scale. */
const PAWNS_ACROSS = 12;
/** In pawn heights. A pit is left blank, but a hazard in it is drawn down to this depth. */
const HAZARD_DEPTH = 2;
const [FLOOR_COLOR, WALL_COLOR] = ["#3b424e", "#c3cad6"];

/**
 * Returns the outline of a box from above. Its edges, sorted by angle, make one half and then the other.
 * @param {Vector} centre
 * @param {Vector[]} halves
 */
function outlineOf(centre, halves) {
  const edges = halves.map(([x, , z]) => (z < 0 || (z === 0 && x < 0) ? [-x, 0, -z] : [x, 0, z]));
  edges.sort((a, b) => Math.atan2(Math.abs(a[2]), a[0]) - Math.atan2(Math.abs(b[2]), b[0]));
  const outline = new Path2D();
  let corner = edges.reduce(minus, centre);
  for (const sign of [2, -2]) {
    for (const edge of edges) {
      corner = plus(corner, edge, sign);
      outline.lineTo(corner[0], corner[2]);
    }
  }
  outline.closePath();
  // A stroke draws nothing of a path that has no length, as a ball's has not.
  outline.lineTo(corner[0] + 0.001, corner[2]);
  return outline;
}

export class Minimap {
  /** @param {Game} game */
  constructor(game) {
    this.game = game;
    this.canvas = element("canvas", { className: "minimap", width: PIXELS, height: PIXELS });
    this.span = PAWNS_ACROSS * game.pawn.get("height");
    /** @type {{feet: Vector, shapes: Shape[]} | null} */
    this.near = null;
    this.floor = game.feet[1];
  }

  /** @param {number} yaw */
  draw(yaw) {
    const { game, span } = this;
    const [feet, step, height] = [game.feet, game.pawn.get("step_height"), game.pawn.get("height")];
    if (!this.near || Math.hypot(...minus(feet, this.near.feet)) > span / 4) {
      this.near = { feet, shapes: this.#shapesNear(feet) };
    }
    this.floor = game.isOnGround ? feet[1] : this.floor;
    const pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    pen.resetTransform();
    pen.clearRect(0, 0, PIXELS, PIXELS);
    pen.lineJoin = pen.lineCap = "round";
    for (const { actor, radius, outline, ...heights } of this.near.shapes) {
      const offset = actor === NONE ? [0, 0, 0] : game.poses.vector("offset", actor);
      const [bottom, top] = [heights.bottom, heights.top].map((each) => each + offset[1] - this.floor);
      const depth = game.world.actors[actor]?.kind === "hazard" ? HAZARD_DEPTH * height : 1.5 * step + 0.1;
      if (top < -depth || bottom > 0.95 * height) continue;
      if (actor !== NONE && !game.isShown(actor)) continue;
      pen.setTransform(PIXELS / span, 0, 0, PIXELS / span, PIXELS / 2, PIXELS / 2);
      pen.rotate(radians(yaw));
      pen.translate(offset[0] - feet[0], offset[2] - feet[2]);
      pen.fillStyle = pen.strokeStyle = game.world.actors[actor]?.color ?? (top > step ? WALL_COLOR : FLOOR_COLOR);
      pen.lineWidth = Math.max(2 * radius, span / 90);
      pen.fill(outline);
      pen.stroke(outline);
    }
    pen.setTransform(2, 0, 0, 2, PIXELS / 2, PIXELS / 2);
    [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = ["white", "#14161a", 2];
    const arrow = new Path2D("M0-7 5 6 0 3-5 6Z");
    pen.stroke(arrow);
    pen.fill(arrow);
  }

  /**
   * Searches the core's tree, which holds a mover by its whole way. The lowest come first.
   * @param {Vector} feet
   */
  #shapesNear(feet) {
    const { "World.nodes": nodes, "World.boxes": boxes, "World.homes": homes } = this.game.tables;
    const reach = [0.75 * this.span, this.span / 2, 0.75 * this.span];
    /** @type {Shape[]} */
    const shapes = [];
    for (let waiting = [1], node = waiting.pop(); node; node = waiting.pop()) {
      const [least, most] = [minus(nodes.vector("low", node), feet), minus(nodes.vector("high", node), feet)];
      if (reach.some((far, at) => least[at] > far || most[at] < -far)) continue;
      if (2 * node < nodes.rows) {
        waiting.push(2 * node, 2 * node + 1);
        continue;
      }
      const box = nodes.get("box", node);
      const [half, radius, actor] = [boxes.vector("half", box), boxes.get("radius", box), boxes.get("actor", box)];
      const isPlaced = boxes.get("frame", box) !== NONE;
      const centre = isPlaced ? homes.vector("centre", boxes.get("home", box)) : boxes.vector("centre", box);
      const halves = ["x", "y", "z"].map((axis, at) => plus([0, 0, 0], boxes.vector(axis, box), half[at]));
      const tall = halves.reduce((sum, each) => sum + Math.abs(each[1]), radius);
      const isMarker = actor !== NONE && this.game.tables["World.actors"].get("marker", actor);
      const [bottom, top] = [centre[1] - tall, centre[1] + tall];
      if (!isMarker) shapes.push({ actor, radius, bottom, top, outline: outlineOf(centre, halves) });
    }
    return shapes.sort((a, b) => a.top - b.top);
  }
}
