//# allFunctionsCalledOnLoad
/** Turns a comment's markup into the plain text that the server scores. It reads no layout or computed style. */

/** @param {string} names */
const tags = (names) => new Set(names.split(" "));

const NOT_PROSE = tags(
  "script style noscript template svg canvas iframe object embed audio video button input select textarea dialog",
);
const PARAGRAPHS = tags("p blockquote pre ul ol dl table h1 h2 h3 h4 h5 h6 hr figure details");
const LINES = tags("div li dt dd tr section article aside header footer summary figcaption fieldset center address");
const CELLS = tags("td th");
const CODE = tags("code kbd samp tt");
const DEEPEST_QUOTE = 5;
export const { ELEMENT_NODE: ELEMENT, TEXT_NODE: TEXT } = Node;

/** Where a reader types. Nothing in these is ever read. */
export const EDITOR = '[contenteditable]:not([contenteditable="false"])';
export const UNSEEN = `${EDITOR}, [hidden], [style*="display:none" i], [style*="display: none" i], .sr-only, .visually-hidden`;

/**
 * Whether the element is an editor, or its own markup hides it.
 * @param {Element} element
 */
const isUnseen = (element) => element.hasAttributes() && element.matches(UNSEEN);

/**
 * Whether elements with this tag are ours, or are controls or scripts.
 * @param {string} tag
 */
export const isForeign = (tag) => NOT_PROSE.has(tag) || tag.startsWith("readworthy-");

/**
 * Visits the nodes under `root` in order, without recursion, which a very deep page would overflow.
 * @param {Node} root
 * @param {(node: Node) => boolean} enter Returns whether to go inside.
 * @param {(element: HTMLElement) => void} [leave] Called for each element that was gone into.
 */
export function walk(root, enter, leave) {
  /** @type {Node} */
  let parent = root;
  /** @type {Node | null} */
  let node = root.firstChild;
  while (node || parent !== root) {
    if (!node) {
      leave?.(/** @type {HTMLElement} */ (parent));
      node = parent.nextSibling;
      parent = /** @type {Node} */ (parent.parentNode);
    } else if (enter(node)) {
      parent = node;
      node = node.firstChild;
    } else {
      node = node.nextSibling;
    }
  }
}

/**
 * Single spaces are left alone, which is several times faster than replacing them too.
 * @param {string} text
 */
export const squeezed = (text) => text.replace(/\s{2,}|[^\S ]/g, " ").trim();

/**
 * An element's words on one line, for names, dates and counts.
 * @param {Element} element
 */
export function plainText(element) {
  if (!element.firstElementChild) return squeezed(element.textContent ?? "");
  let text = "";
  walk(element, (node) => {
    if (node instanceof Text) text += node.data;
    if (!(node instanceof Element) || isForeign(node.localName) || node.matches(EDITOR)) return false;
    if (node.localName === "br" || LINES.has(node.localName)) text += " ";
    return true;
  });
  return squeezed(text);
}

/** @typedef {string | Set<Element>} Choice A selector, or the elements themselves. */

/**
 * @param {Element} element
 * @param {Choice | undefined} choice
 */
const isChosen = (element, choice) => (typeof choice === "string" ? element.matches(choice) : choice?.has(element));

/** Collects lines, and puts the quote marks and blank lines between them. */
class Lines {
  text = "";
  line = "";
  breaks = 0;
  quotes = 0;

  /** @param {number} breaks 1 ends the line, 2 the paragraph. */
  end(breaks) {
    const line = this.line && squeezed(this.line);
    this.line = "";
    if (line) this.verbatim(line);
    this.breaks = Math.min(2, Math.max(this.breaks, breaks));
  }

  /** Two line breaks in a row make a paragraph. */
  newline() {
    this.end(0);
    this.breaks = Math.min(2, this.breaks + 1);
  }

  /** @param {string} lines */
  verbatim(lines) {
    const prefix = "> ".repeat(Math.min(this.quotes, DEEPEST_QUOTE));
    if (this.text) this.text += "\n".repeat(this.breaks || 1);
    this.text += prefix ? prefix + lines.replaceAll("\n", `\n${prefix}`) : lines;
    this.breaks = 0;
  }
}

/**
 * @param {HTMLAnchorElement} link
 * @returns {string | null} Null for what is no link to a source: a mention, a control, a picture or a footnote.
 */
function markedLink(link) {
  const url = link.href;
  if (!url.startsWith("http") || link.getAttribute("href")?.startsWith("#")) return null;
  const label = plainText(link);
  if (!label || /^(@|\/?[ur]\/)/.test(label)) return null;
  // Sites shorten the label of a long address, so the target stands in for it.
  if (/^https?:\/\/\S+( (\.\.\.|…) \S+)?$/.test(label)) return url;
  return `[${label.replace(/[[\]]/g, "")}](${url.replaceAll("(", "%28").replaceAll(")", "%29")})`;
}

/**
 * The text of a code block, whose lines some sites make with elements.
 * @param {Element} block
 */
function codeText(block) {
  let code = "";
  walk(block, (node) => {
    if (node instanceof Text) code += node.data;
    if (!(node instanceof Element) || isForeign(node.localName) || isUnseen(node)) return false;
    if (node.localName === "br" || LINES.has(node.localName)) code += "\n";
    return true;
  });
  return code.replace(/^\n+/, "").trimEnd();
}

/**
 * @param {Element} body
 * @param {{omit?: Choice, quote?: Choice, keepsNewlines?: boolean}} [markup]
 */
export function markedText(body, { omit, quote, keepsNewlines } = {}) {
  const lines = new Lines();
  /** @type {Element[]} */
  const quotations = [];

  /** @param {Element} element */
  function boundary(element) {
    const tag = element.localName;
    if (PARAGRAPHS.has(tag)) lines.end(2);
    else if (LINES.has(tag)) lines.end(1);
    else if (CELLS.has(tag)) lines.line += " ";
  }

  /** @param {Element} element */
  function enterElement(element) {
    const tag = element.localName;
    if (isForeign(tag) || isUnseen(element) || isChosen(element, omit)) return false;
    const link = tag === "a" && markedLink(/** @type {HTMLAnchorElement} */ (element));
    if (link) {
      lines.line += link;
    } else if (tag === "br") {
      lines.newline();
    } else if (tag === "img") {
      // Emoji are often pictures; other alternative text is a file name.
      const alt = element.getAttribute("alt") ?? "";
      if (!/[\p{L}\p{N}]/u.test(alt)) lines.line += alt;
    } else if (tag === "pre" || CODE.has(tag)) {
      writeCode(codeText(element), tag === "pre");
    } else {
      boundary(element);
      if (tag === "blockquote" || isChosen(element, quote)) enterQuotation(element);
      return true;
    }
    return false;
  }

  /**
   * @param {string} code
   * @param {boolean} isBlock
   */
  function writeCode(code, isBlock) {
    if (!code) return;
    if (isBlock || code.includes("\n")) {
      lines.end(2);
      lines.verbatim(`\`\`\`\n${code}\n\`\`\``);
      lines.end(2);
    } else {
      lines.line += `\`${code}\``;
    }
  }

  /** @param {Element} element */
  function enterQuotation(element) {
    lines.end(2);
    lines.quotes = quotations.push(element);
  }

  /** @param {string} words */
  function write(words) {
    if (!keepsNewlines) {
      lines.line += words;
      return;
    }
    words.split("\n").forEach((line, index) => {
      if (index) lines.newline();
      lines.line += line;
    });
  }

  walk(
    body,
    (node) => {
      const type = node.nodeType;
      if (type === TEXT) write(/** @type {Text} */ (node).data);
      return type === ELEMENT && enterElement(/** @type {Element} */ (node));
    },
    (element) => {
      boundary(element);
      if (element !== quotations.at(-1)) return;
      lines.end(2);
      quotations.pop();
      lines.quotes = quotations.length;
    },
  );
  lines.end(0);
  return lines.text;
}
