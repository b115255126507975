// Making the page's elements. A name only ever becomes a text node, so it cannot become markup.

/** @typedef {Node | string} Content */

/** @type {<K extends keyof HTMLElementTagNameMap>(tag: K, properties: Partial<HTMLElementTagNameMap[K]>, ...contents: Content[]) => HTMLElementTagNameMap[K]} */
export function element(tag, properties, ...contents) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...contents);
  return made;
}

/** @type {<T extends Element>(id: string, kind: new () => T) => T} */
export function find(id, kind) {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`the page has no ${kind.name} with the id ${id}`);
}

/** @type {(text: string) => HTMLElement} */
export const note = (text) => element("p", { className: "note" }, text);

/** The first row and the first column are headings. @type {(rows: Content[][]) => HTMLElement} */
export function table(rows) {
  const lines = rows.map((cells, i) =>
    element("tr", {}, ...cells.map((cell, j) => element(i && j ? "td" : "th", {}, cell))),
  );
  return element("table", {}, ...lines);
}

/** @type {(value: number) => string} */
export function figure(value) {
  if (!Number.isFinite(value)) return value < 0 ? "−∞" : "∞";
  const text = Math.abs(value) >= 1e7 ? value.toExponential(3) : `${Number(value.toPrecision(5))}`;
  return text.replace("-", "−");
}

/** @type {(count: number) => string} */
export const counted = (count) => count.toLocaleString("en");

/** A canvas's pen, in CSS pixels, with the canvas wiped and as sharp as the screen.
 * @type {(canvas: HTMLCanvasElement) => CanvasRenderingContext2D} */
export function freshPen(canvas) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const [across, down] = [width, height].map((each) => Math.round(each * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down)
    [canvas.width, canvas.height] = [across, down];
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.fillStyle = "white";
  pen.fillRect(0, 0, width, height);
  return pen;
}
