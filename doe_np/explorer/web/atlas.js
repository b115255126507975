// The picture: every ellipse that is in view and large enough to see, the largest first.

import { Camera } from "./camera.js";
import { GREY, INK, PALETTE, tint } from "./colours.js";
import { freshPen } from "./dom.js";
import { inFrame, trace } from "./ellipses.js";
import { Labels } from "./labels.js";

/** @import { Ellipse } from "./ellipses.js" */
/** @import { Hierarchy } from "./hierarchy.js" */
/** @import { Box } from "./labels.js" */
/** @import { Survey } from "./survey.js" */
/** @typedef {{ concept: number, ellipse: Ellipse }} Shown In pixels. */

// How many ellipses and labels are drawn while the view moves, and then once it rests.
const MOVING = { ellipses: 900, labels: 70 };
const RESTING = { ellipses: 30_000, labels: 900 };
const REST = 140; // milliseconds
const TRUNK = 0.05; // a concept with this share of the area is grey, and its branches get colours
const OPEN = 62; // pixels. From this size, a parent leaves its middle to its children's labels

export class Atlas {
  /** @param {HTMLCanvasElement} canvas @param {Hierarchy} hierarchy @param {Ellipse[]} ellipses
   * @param {() => void} onRest */
  constructor(canvas, hierarchy, ellipses, onRest) {
    this.canvas = canvas;
    this.hierarchy = hierarchy;
    this.ellipses = ellipses;
    this.onRest = onRest;
    const areas = Float64Array.from(ellipses, ({ long, short }) => long * short);
    this.order = Int32Array.from(areas.keys()).sort((one, other) => areas[other] - areas[one]);
    // In that order, and side by side in memory, so that looking through all of them is quick.
    this.circles = new Float64Array(3 * areas.length);
    this.order.forEach((concept, at) => {
      const { x, y, long } = ellipses[concept];
      this.circles.set([x, y, long], 3 * at);
    });
    this.camera = new Camera(canvas, ellipses, () => this.moved());
    this.hues = hierarchy.names.map(() => GREY);
    this.fills = this.branchFills(areas);
    /** @type {number[]} */
    this.picked = [];
    /** @type {Survey | null} */
    this.survey = null;
    /** @type {Shown[]} */
    this.shown = [];
    /** @type {number[]} Those that hold the whole view, the largest first. */
    this.around = [];
    /** @type {Box[]} */
    this.labelBoxes = [];
    this.frame = this.rest = 0;
  }

  /** A hue for each large branch, which deepens with each level. @param {Float64Array} areas */
  branchFills(areas) {
    const { whole } = this.camera;
    const [trunk, levels] = [TRUNK * whole.long * whole.short, new Int32Array(areas.length)];
    const fills = this.hues.slice();
    let branches = 0;
    for (const concept of this.order) {
      const parent = this.hierarchy.parents[concept].reduce(
        (least, each) => (least < 0 || areas[each] < areas[least] ? each : least),
        -1,
      );
      const isTrunk = areas[concept] > trunk && areas.length > 150;
      if (!isTrunk && (parent < 0 || this.hues[parent] === GREY || areas.length <= 150)) {
        this.hues[concept] = PALETTE[branches++ % PALETTE.length];
      } else if (parent >= 0) {
        this.hues[concept] = this.hues[parent];
        levels[concept] = levels[parent] + 1;
      }
      // Past the fourth level the shades go round, or the deepest would all be alike.
      const shade = levels[concept] < 4 ? levels[concept] : 1 + ((levels[concept] - 1) % 3);
      fills[concept] = tint(
        this.hues[concept],
        isTrunk ? 0.05 + 0.035 * shade : 0.2 + 0.13 * shade,
      );
    }
    return fills;
  }

  moved() {
    this.frame ||= requestAnimationFrame(() => this.draw(MOVING));
    clearTimeout(this.rest);
    this.rest = setTimeout(() => {
      this.draw(RESTING);
      this.onRest();
    }, REST);
  }

  /** @param {number} most */
  look(most) {
    const { circles, camera } = this;
    const { width, height, scale, view } = camera;
    const [across, down, radius] = [
      width / 2 / scale,
      height / 2 / scale,
      Math.hypot(width, height) / 2,
    ];
    this.shown = [];
    this.around = [];
    for (let at = 0; at < this.order.length && this.shown.length < most; at++) {
      const long = circles[3 * at + 2];
      if (long * scale < 0.7 || Math.abs(circles[3 * at] - view.x) > across + long) continue;
      if (Math.abs(circles[3 * at + 1] - view.y) > down + long) continue;
      const concept = this.order[at];
      const ellipse = camera.onScreen(this.ellipses[concept]);
      const distance = Math.hypot(...inFrame(ellipse, width / 2, height / 2));
      if (distance + radius / ellipse.short < 1) this.around.push(concept);
      else if (distance - radius / ellipse.short < 1) this.shown.push({ concept, ellipse });
    }
  }

  draw(budget = RESTING) {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    this.look(budget.ellipses);
    const pen = freshPen(this.canvas);
    const fills = this.survey?.fills ?? this.fills;
    const innermost = this.around.at(-1);
    let covered = Infinity; // a larger ellipse lies under the innermost, and shows only its outline
    if (innermost !== undefined) {
      const { long, short } = this.camera.onScreen(this.ellipses[innermost]);
      covered = long * short;
      pen.fillStyle = fills[innermost];
      pen.fillRect(0, 0, this.camera.width, this.camera.height);
    }
    for (const { concept, ellipse } of this.shown) {
      if (ellipse.long * ellipse.short > covered) continue;
      trace(pen, ellipse);
      pen.fillStyle = fills[concept];
      pen.fill();
    }
    // Outlines come after all the fills, so that both sides of an overlap can be seen.
    pen.lineWidth = 1 / devicePixelRatio;
    for (const { concept, ellipse } of this.shown) {
      if (ellipse.short < (budget === MOVING ? 14 : 3)) continue;
      trace(pen, ellipse);
      pen.strokeStyle = tint(
        this.survey ? GREY : this.hues[concept],
        ellipse.short < 8 ? 0.7 : 0.95,
      );
      pen.stroke();
    }
    this.drawMarks(pen);
    this.drawLabels(pen, budget.labels);
  }

  /** @param {CanvasRenderingContext2D} pen */
  drawMarks(pen) {
    /** @param {number} width */
    const strokeWithHalo = (width) => {
      for (const [colour, extra] of /** @type {const} */ ([
        ["white", 2.5],
        [INK, 0],
      ])) {
        pen.strokeStyle = colour;
        pen.lineWidth = width + extra;
        pen.stroke();
      }
    };
    const marks = {
      missed: [
        [4, 4],
        [4, -4],
      ],
      accepted: [
        [5.5, 0],
        [0, 5.5],
      ],
    };
    const marked = new Set(); // one mark of a kind is enough for a few pixels
    for (const kind of /** @type {const} */ (["missed", "accepted"])) {
      for (const concept of this.survey?.[kind] ?? []) {
        const { x, y } = this.camera.onScreen(this.ellipses[concept]);
        const place = `${kind} ${Math.round(x / 14)} ${Math.round(y / 14)}`;
        if (x < 0 || y < 0 || x > this.camera.width || y > this.camera.height || marked.has(place))
          continue;
        marked.add(place);
        pen.beginPath();
        for (const [dx, dy] of marks[kind]) {
          pen.moveTo(x - dx, y - dy);
          pen.lineTo(x + dx, y + dy);
        }
        strokeWithHalo(1.8);
      }
    }
    for (const concept of this.picked.filter((each) => !this.around.includes(each))) {
      const ellipse = this.camera.onScreen(this.ellipses[concept]);
      // One that is too small to see gets a ring around its place.
      trace(pen, ellipse.long < 4 ? { ...ellipse, long: 7, short: 7 } : ellipse);
      strokeWithHalo(2);
    }
  }

  /** @param {CanvasRenderingContext2D} pen @param {number} most */
  drawLabels(pen, most) {
    const { hierarchy } = this;
    const controls = [...(this.canvas.parentElement?.querySelectorAll(".over") ?? [])];
    const corner = this.canvas.getBoundingClientRect();
    const labels = new Labels(
      pen,
      (concept) => hierarchy.label(concept),
      controls.map((control) => {
        const { x, y, width, height } = control.getBoundingClientRect();
        return { x: x - corner.x + width / 2, y: y - corner.y + height / 2, width, height };
      }),
    );
    for (const concept of this.picked) {
      labels.add(concept, this.camera.onScreen(this.ellipses[concept]), true, true);
    }
    for (const { concept, ellipse } of this.shown.slice(0, most)) {
      if (ellipse.short < 9 || this.picked.includes(concept)) continue;
      const isOpen = hierarchy.children[concept].length > 0 && ellipse.short > OPEN;
      labels.add(concept, ellipse, isOpen);
    }
    this.labelBoxes = labels.boxes;
  }

  /** The concept whose label is at a pixel, or else the smallest there that can be seen.
   * @param {number} x @param {number} y */
  conceptAt(x, y) {
    const labelled = this.labelBoxes.find(
      (box) => 2 * Math.abs(x - box.x) < box.width && 2 * Math.abs(y - box.y) < box.height,
    );
    /** @param {Shown} shown */
    const holds = ({ ellipse }) => ellipse.short > 5 && Math.hypot(...inFrame(ellipse, x, y)) <= 1;
    return labelled?.concept ?? this.shown.findLast(holds)?.concept ?? this.around.at(-1);
  }
}
