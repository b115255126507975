// From a typed outline to ellipses that move as they train.

import { PALETTE } from "./colours.js";
import { counted, element, find, freshPen, note } from "./dom.js";
import { boxAround, ellipseOf, inPixels, trace } from "./ellipses.js";
import { Hierarchy } from "./hierarchy.js";
import { Labels } from "./labels.js";
import { gaussianOf, STEPS, THRESHOLD, Training } from "./training.js";

const MOST = 30; // concepts

/** The hierarchy, or else what is wrong with it. @type {(text: string) => Hierarchy | string} */
function read(text) {
  /** @type {string[]} */
  const names = [];
  /** @type {{ indent: string, concept: number }[]} From a root down to the line before. */
  const path = [];
  const edges = [];
  for (const [at, line] of text.split("\n").entries()) {
    const name = line
      .trim()
      .normalize()
      .replace(/^[-*•]\s+/, "");
    if (!name) continue;
    const indent = line.slice(0, line.search(/\S/)).replace(/[^\t]/g, " ");
    const last = path.at(-1)?.indent ?? indent;
    if (!indent.startsWith(last) && !path.some((each) => each.indent === indent)) {
      return `Line ${at + 1} does not line up with any line above it. Check its spaces and tabs.`;
    }
    while ((path.at(-1)?.indent.length ?? -1) >= indent.length) path.pop();
    if (!names.includes(name)) names.push(name);
    if (names.length > MOST)
      return `This page takes up to ${MOST} concepts. For more, use doe-np train.`;
    const [concept, parent] = [names.indexOf(name), path.at(-1)];
    if (parent) edges.push(concept, parent.concept);
    path.push({ indent, concept });
  }
  if (!edges.length) return "There is nothing to learn yet. Indent one concept under another.";
  const hierarchy = new Hierarchy(names, {}, edges);
  const circular = names.find((_, concept) => hierarchy.reached(concept, "up").has(concept));
  return circular === undefined ? hierarchy : `“${circular}” ends up under itself.`;
}

export class Watching {
  constructor() {
    this.canvas = find("field", HTMLCanvasElement);
    this.status = find("progress", HTMLElement);
    /** @type {Training | null} */
    this.training = null;
    /** @type {string[]} */
    this.names = [];
    this.frame = 0;
    find("train", HTMLElement).onclick = () => this.start() && this.run();
    this.start();
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  /** Returns whether the outline could be read. */
  start() {
    cancelAnimationFrame(this.frame);
    const hierarchy = read(find("outline", HTMLTextAreaElement).value);
    if (typeof hierarchy === "string") {
      this.training = null;
      freshPen(this.canvas);
      this.status.replaceChildren(element("b", {}, hierarchy));
      return false;
    }
    this.names = hierarchy.names;
    const ancestors = this.names.map((_, f) => hierarchy.reached(f, "up"));
    const isA = ancestors.map((above) => this.names.map((_, g) => above.has(g)));
    const weights = this.names.map(() => [4 * Math.random() - 2, 4 * Math.random() - 2, -5, -5, 0]);
    this.training = new Training(isA, weights, find("tilt", HTMLInputElement).checked);
    return true;
  }

  run() {
    const { training } = this;
    if (!training) return;
    const steps = training.t < 120 ? 1 : 4; // slowly at first, while most is happening
    for (let step = 0; step < steps && training.t < STEPS; step++) training.step();
    this.draw();
    if (training.t < STEPS) this.frame = requestAnimationFrame(() => this.run());
  }

  draw() {
    const { training, names, canvas } = this;
    const pen = freshPen(canvas);
    if (!training) return;
    const ellipses = training.weights
      .map(gaussianOf)
      .map(({ mu, factor }) => ellipseOf(mu, factor, 4));
    const box = boxAround(ellipses);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    const scale = 0.44 * Math.min(width / box.long, height / box.short);
    const shown = ellipses.map((ellipse) => inPixels(ellipse, box, scale, width, height));
    pen.lineWidth = 1.5;
    shown.forEach((ellipse, concept) => {
      trace(pen, ellipse);
      pen.strokeStyle = PALETTE[concept % PALETTE.length];
      pen.fillStyle = `${pen.strokeStyle}18`;
      pen.fill();
      pen.stroke();
    });
    const labels = new Labels(pen, (concept) => names[concept]);
    const isParent = names.map((_, g) => training.isA.some((above) => above[g]));
    shown.forEach((ellipse, concept) => {
      if (!isParent[concept] && !labels.inMiddle(concept, ellipse, true))
        labels.onOutline(concept, ellipse, shown);
    });
    shown.forEach((ellipse, concept) => {
      if (isParent[concept]) labels.onOutline(concept, ellipse, shown);
    });
    this.write(training);
  }

  /** @param {Training} training */
  write(training) {
    const { names } = this;
    const { loss, wrong } = training.judge();
    const pairs = names.length * (names.length - 1);
    const isOver = training.t === STEPS;
    const mistakes = wrong
      .slice(0, isOver ? 4 : 0)
      .map(
        ([f, g]) =>
          `It says that ${names[f]} is ${training.isA[f][g] ? "not " : ""}a kind of ${names[g]}.`,
      );
    this.status.ariaBusy = `${training.t > 0 && !isOver}`;
    this.status.replaceChildren(
      element("p", {}, `Step ${training.t} of ${STEPS}. The loss is ${counted(Math.round(loss))}.`),
      element("b", {}, `${pairs - wrong.length} of ${pairs} pairs are right.`),
      note(
        [
          `It says yes up to a KL of ${THRESHOLD}.`,
          ...mistakes,
          "Each run starts somewhere new.",
        ].join(" "),
      ),
    );
  }
}
