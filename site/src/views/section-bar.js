/**
 * Moving between the page's sections. On a small screen, also marks the current one in the bar,
 * and keeps a focused field clear of the stage.
 */

import { byId } from "../lib/dom.js";

/** Less than this, as with an on-screen keyboard, and the stage scrolls away like the rest. */
const LEAST_HEIGHT = 480;

/**
 * Whether a section has been scrolled about as far as its link would take it.
 * @param {HTMLElement} section
 */
function hasArrived(section) {
  const place = Number.parseFloat(getComputedStyle(section).scrollMarginTop);
  return section.getBoundingClientRect().top < place + 60;
}

/**
 * Scroll to a section without changing the fragment, which holds the scene. Like any link, this
 * adds to the history, so that Back returns.
 * @param {MouseEvent} event
 */
function followSectionLink(event) {
  const link = /** @type {Element} */ (event.target).closest("a[href^='#']");
  const section = document.getElementById(link?.getAttribute("href")?.slice(1) ?? "");
  if (!(link instanceof HTMLElement) || !section) return;
  event.preventDefault();
  history.pushState(history.state, "");
  addEventListener("popstate", () => link.focus({ preventScroll: true }), { once: true });
  section.focus({ preventScroll: true });
  section.scrollIntoView();
}

export function mountSectionBar() {
  const [lab, stage, bar] = [byId("lab"), byId("stage"), byId("section-bar")];
  const links = [...bar.querySelectorAll("a")];

  function markSection() {
    if (!bar.offsetHeight) return lab.classList.remove("past-balls");
    const shown = links.filter((link) => link.offsetHeight);
    const current = shown.findLast(({ hash }) => hasArrived(byId(hash.slice(1)))) ?? shown[0];
    for (const link of links) link.ariaCurrent = link === current ? "true" : null;
    // With its margin, the stage is equally tall whether it has shrunk or not.
    const margin = Number.parseFloat(getComputedStyle(stage).marginBottom);
    const [balls, edge] = [byId("race"), stage].map((one) => one.getBoundingClientRect().bottom);
    lab.classList.toggle("past-balls", balls < edge + margin);
  }

  function revealFocus() {
    const focused = document.activeElement;
    if (!bar.offsetHeight || !focused?.matches(":is(.controls, .readings) :focus-visible")) return;
    // A tall editor keeps its own caret in view.
    if (focused.clientHeight < 120) focused.scrollIntoView({ block: "nearest" });
  }

  function fitViewport() {
    const { height = innerHeight, scale = 1 } = visualViewport ?? {};
    lab.classList.toggle("cramped", height < LEAST_HEIGHT);
    markSection();
    if (scale === 1 && document.activeElement?.matches("[type=text], textarea")) revealFocus();
  }

  document.addEventListener("click", followSectionLink);
  addEventListener("scroll", markSection, { passive: true });
  visualViewport?.addEventListener("resize", fitViewport);
  lab.addEventListener("focusin", revealFocus);
  new ResizeObserver(() => requestAnimationFrame(markSection)).observe(lab);
  requestAnimationFrame(fitViewport);
}
