// Builds elements. Strings become text nodes and never markup, so a name or a note cannot change the page.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {object | string} properties Or else the name of its class.
 * @param {(Node | string | false)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, typeof properties === "string" ? { className: properties } : properties);
  made.append(...children.filter((child) => child !== false));
  return made;
}

/** @param {{path: string, color: string}} symbol Its path fills the square from -1 to 1. */
export function icon({ path, color }) {
  const [picture, shape] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  picture.setAttribute("viewBox", "-1.1 -1.1 2.2 2.2");
  shape.setAttribute("d", path);
  shape.setAttribute("fill", color);
  picture.append(shape);
  return picture;
}

/** @param {number} seconds */
export function clockText(seconds) {
  const tenths = Math.round(seconds * 10);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  const plural = noun.replace(/([^aeiou])y$/, "$1ie").replace(/([cs]h|x)$/, "$1e");
  return `${count} ${count === 1 ? noun : `${plural}s`}`;
}
