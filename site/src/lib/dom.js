/**
 * Find an element that the page is known to have.
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [_type] Only tells the type checker what it is.
 * @returns {T}
 */
export function byId(id, _type) {
  return /** @type {T} */ (document.getElementById(id));
}
