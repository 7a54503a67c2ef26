/** Sliders for a forecast: one for a yes-or-no question, otherwise one an option. */

import { percent } from "../wording.js";
import { h, say } from "./elements.js";

/** @import { Question } from "../../api/types.js" */

/**
 * @param {Question} question
 * @param {number[]} probabilities
 */
export function describeForecast({ options }, probabilities) {
  if (!options) return `${percent(probabilities[1])} yes`;
  const likeliest = probabilities.indexOf(Math.max(...probabilities));
  return `${percent(probabilities[likeliest])} ${options[likeliest]}`;
}

/**
 * @param {number[]} forecast
 * @param {number[] | null} other
 */
export const sameForecast = (forecast, other) =>
  other !== null && forecast.every((probability, index) => Math.abs(probability - other[index]) < 1e-5);

/** @param {Question} question */
export function probabilityControl({ options }) {
  const labels = options ?? ["Yes"];
  /** @type {number[] | null} What was last shown, exactly, until the reader changes it. */
  let untouched = null;
  const total = h("p", { class: "muted", role: "status" });

  const rows = labels.map((label) => {
    const range = { min: 0, max: 100 };
    const slider = h("input", {
      type: "range",
      ...range,
      "aria-label": `${label}, slider`,
      input: () => copy(slider, field),
    });
    const field = h("input", {
      type: "number",
      ...range,
      step: "any",
      required: true,
      "aria-label": `${label}, percent`,
      input: () => copy(field, slider),
    });
    const element = h("div", { class: "chance" }, h("span", {}, label), slider, field, h("span", {}, "%"));
    return { element, slider, field };
  });

  const sum = () => rows.reduce((all, { field }) => all + Number(field.value), 0);

  /**
   * @param {HTMLInputElement} from
   * @param {HTMLInputElement} to
   */
  function copy(from, to) {
    to.value = from.value;
    untouched = null;
    if (!options) return;
    rows[0].field.setCustomValidity(sum() > 0 ? "" : "Give at least one option a chance.");
    say(total, Math.abs(sum() - 100) < 0.5 ? "" : `These add up to ${Math.round(sum())}%, and will be scaled to 100%.`);
  }

  return {
    element: h("div", { class: "chances" }, ...rows.map((row) => row.element), total),

    /** @param {number[] | null} forecast Null for even odds. */
    show(forecast) {
      const size = options?.length ?? 2;
      const shown = (untouched = forecast ?? Array(size).fill(1 / size));
      rows.forEach(({ slider, field }, index) => {
        slider.value = field.value = String(Math.round(1000 * shown[options ? index : 1]) / 10);
        field.setCustomValidity("");
      });
      say(total, "");
    },

    read() {
      if (untouched) return untouched;
      const given = rows.map(({ field }) => Number(field.value));
      const whole = options ? sum() : 100;
      return (options ? given : [100 - given[0], given[0]]).map((part) => part / whole);
    },
  };
}
