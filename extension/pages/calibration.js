/** How often things happened, against how likely the reader said they were. */

import { percent } from "../overlay/wording.js";

/** @typedef {import("../api/types.js").ForecasterRecord["calibration"]} Bins */

const TICKS = [0, 0.25, 0.5, 0.75, 1];

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @param {Bins} bins */
export function calibrationChart(bins) {
  const x = (/** @type {number} */ share) => 56 + 200 * share;
  const y = (/** @type {number} */ share) => 212 - 200 * share;
  const largest = Math.max(...bins.map(({ count }) => count));
  return svg(
    "svg",
    {
      viewBox: "0 0 276 252",
      role: "img",
      "aria-label": "Calibration chart; the table beside it has the same figures",
    },
    ...TICKS.flatMap((tick) => [
      svg("path", { class: "grid", d: `M${x(tick)} ${y(0)}V${y(1)}M${x(0)} ${y(tick)}H${x(1)}` }),
      svg("text", { x: x(tick), y: y(0) + 18, "text-anchor": "middle" }, percent(tick)),
      svg("text", { x: x(0) - 10, y: y(tick) + 4, "text-anchor": "end" }, percent(tick)),
    ]),
    svg("path", { class: "ideal", d: `M${x(0)} ${y(0)}L${x(1)} ${y(1)}` }),
    svg("text", { x: x(0.5), y: 248, "text-anchor": "middle" }, "You said"),
    svg("text", { transform: `translate(10 ${y(0.5)}) rotate(-90)`, "text-anchor": "middle" }, "It happened"),
    ...bins.map(({ forecast, observed, count }) =>
      svg("circle", { cx: x(forecast), cy: y(observed), r: 3 + 4 * Math.sqrt(count / largest) }),
    ),
  );
}
