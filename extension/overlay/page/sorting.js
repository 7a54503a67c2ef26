/** Reorders sibling comments among the places that they hold, and remembers the site's own order. */

import { paced } from "./pacing.js";

/** @import { Comment } from "../../sites/types.js" */

const MOVES_PER_FRAME = 16;

/** @typedef {{block: Node[], value: number}} Sibling */

/**
 * @param {Comment[]} comments
 * @param {(id: string) => number | null} valueOf
 * @returns {Map<ParentNode, Sibling[][]>} The sets of siblings in each container.
 */
export function siblingsOf(comments, valueOf) {
  /** @type {Map<ParentNode, Map<string | null, Sibling[]>>} */
  const containers = new Map();
  for (const { id, parent_id, block } of comments) {
    const container = block?.[0]?.parentNode;
    if (!container || block.some((node) => node.parentNode !== container)) continue;
    const families = containers.get(container) ?? new Map();
    if (!families.has(parent_id)) families.set(parent_id, []);
    families.get(parent_id).push({ block, value: valueOf(id) ?? -1 });
    containers.set(container, families);
  }
  const sortable = new Map();
  for (const [container, families] of containers) {
    const several = [...families.values()].filter((family) => family.length > 1);
    if (several.length) sortable.set(container, several);
  }
  return sortable;
}

/**
 * Highest first, ties in the given order. Whatever lies between two blocks stays between two blocks.
 * @param {Node[]} nodes
 * @param {Sibling[][]} families
 */
function sorted(nodes, families) {
  const order = [...nodes];
  const places = new Map(order.map((node, place) => [node, place]));
  for (const family of families) {
    const spans = family
      .map(({ block, value }) => {
        const held = block.map((node) => places.get(node) ?? 0);
        return { from: Math.min(...held), to: Math.max(...held) + 1, value };
      })
      .sort((a, b) => a.from - b.from);
    if (spans.some((span, index) => index && span.from < spans[index - 1].to)) continue;
    const moved = spans
      .toSorted((a, b) => b.value - a.value)
      .flatMap(({ from, to }, index) => [
        ...order.slice(from, to),
        ...order.slice(spans[index].to, spans[index + 1]?.from ?? 0),
      ]);
    moved.forEach((node, offset) => {
      order[spans[0].from + offset] = node;
      places.set(node, spans[0].from + offset);
    });
  }
  return order;
}

/**
 * The remembered order with what the site has done since: new comments at the end stay there,
 * and other additions, replies among them, follow the node that they were put after.
 * @param {ParentNode} container
 * @param {Node[]} remembered
 * @param {Sibling[][]} families
 */
function siteOrder(container, remembered, families) {
  /** @type {Node[]} */
  const now = [...container.childNodes];
  const kept = remembered.filter((node) => node.parentNode === container);
  const known = new Set(kept);
  const placed = new Set([...kept, ...families.flat().flatMap(({ block }) => (known.has(block[0]) ? block : []))]);
  let end = now.length;
  for (; end && (!placed.has(now[end - 1]) || now[end - 1] === kept.at(-1)); end--) {
    if (known.has(now[end - 1])) kept.pop();
  }
  /** @type {Node[]} */
  let run = [];
  const leading = run;
  const runs = new Map();
  for (const node of now.slice(0, end)) {
    if (known.has(node)) runs.set(node, (run = []));
    run.push(node);
  }
  return [...leading, ...kept.flatMap((node) => runs.get(node)), ...now.slice(end)];
}

/**
 * @param {ParentNode} container
 * @param {Node[]} order
 */
function* moves(container, order) {
  /** @type {Node | null} */
  let previous = null;
  for (const node of order) {
    // Between two frames the site may have removed either.
    if (node.parentNode !== container) continue;
    if (previous && previous.parentNode !== container) return;
    /** @type {Node | null} */
    const place = previous ? previous.nextSibling : container.firstChild;
    previous = node;
    if (place === node) continue;
    container.insertBefore(node, place);
    if (node.nodeType === Node.ELEMENT_NODE) yield;
  }
}

export class Sorting {
  /** @type {Map<ParentNode, Node[]>} */
  #siteOrders = new Map();

  /**
   * @param {Comment[]} comments
   * @param {((id: string) => number | null) | null} valueOf Null for the site's own order.
   * @param {AbortSignal} signal
   */
  async apply(comments, valueOf, signal) {
    await paced(this.#changes(valueOf ? siblingsOf(comments, valueOf) : new Map()), MOVES_PER_FRAME, signal);
  }

  restore() {
    return paced(this.#changes(new Map()), MOVES_PER_FRAME);
  }

  /** @param {Map<ParentNode, Sibling[][]>} siblings */
  *#changes(siblings) {
    for (const container of new Set([...this.#siteOrders.keys(), ...siblings.keys()])) {
      const isStillThere = (/** @type {Sibling} */ { block }) => block.every((node) => node.parentNode === container);
      const families = (siblings.get(container) ?? []).map((family) => family.filter(isStillThere));
      const order = siteOrder(container, this.#siteOrders.get(container) ?? [], families);
      this.#siteOrders.set(container, order);
      yield* moves(container, sorted(order, families));
      if (!families.length) this.#siteOrders.delete(container);
    }
  }
}
