/** Renders a deck's Markdown and TeX. The text is untrusted: no HTML, image or macro is allowed. */

import { tex } from "@mdit/plugin-tex";
import MarkdownIt from "markdown-it";
import { useLayoutEffect, useRef } from "preact/hooks";
import temml from "temml";
import { forTemml } from "./tex.js";

const SCENE_LINK = /^(run|show):(\w+)$/;

const markdown = new MarkdownIt("commonmark", { html: false }).disable("image");
markdown.validateLink = (url) => /^(https?:\/\/|mailto:|#)/i.test(url) || SCENE_LINK.test(url);
markdown.use(tex, {
  delimiters: "all",
  render(/** @type {string} */ source, /** @type {boolean} */ isBlock) {
    const tag = isBlock ? "div" : "span";
    return `<${tag} class="tex">${markdown.utils.escapeHtml(source)}</${tag}>`;
  },
});

/** @param {HTMLElement} holder Its text is TeX. If that cannot be typeset, it stays as typed. */
function typeset(holder) {
  const source = holder.textContent ?? "";
  const displayMode = holder.matches("div");
  try {
    const { tex, options } = forTemml(source, displayMode);
    temml.render(tex, holder, options);
  } catch (error) {
    const title = /** @type {Error} */ (error).message.split(" at position")[0].trim();
    const code = Object.assign(document.createElement("code"), { className: "bad-tex", title });
    code.append(source);
    return holder.replaceChildren(code);
  }
  // A browser would otherwise start a line with the comma that follows a formula.
  const next = holder.nextSibling;
  const stop = !displayMode && next instanceof Text && /^[.,;:?)]+/.exec(next.data);
  if (!stop) return;
  next.deleteData(0, stop[0].length);
  holder.append(stop[0]);
  holder.classList.add("unbroken");
}

/** @param {HTMLAnchorElement} link One to a scene becomes a button. One to another site opens a new tab. */
function adaptLink(link) {
  const href = link.getAttribute("href") ?? "";
  const [, className, value] = SCENE_LINK.exec(href) ?? [];
  if (value) {
    const button = document.createElement("button");
    button.append(...link.childNodes);
    link.replaceWith(Object.assign(button, { type: "button", className, value }));
  } else if (!href.startsWith("#")) Object.assign(link, { target: "_blank", rel: "noreferrer" });
}

/**
 * A ref for an element that shows a text.
 * @template {HTMLElement} T
 * @param {string} text
 * @param {"render" | "renderInline"} how
 */
function useMarkdown(text, how) {
  const ref = useRef(/** @type {T | null} */ (null));
  useLayoutEffect(() => {
    const host = /** @type {T} */ (ref.current);
    // markdown-it has escaped all text.
    host.innerHTML = markdown[how](text);
    for (const link of host.querySelectorAll("a")) adaptLink(link);
    for (const holder of host.querySelectorAll(".tex"))
      typeset(/** @type {HTMLElement} */ (holder));
  }, [text]);
  return ref;
}

/** @param {{ text: string } & import("preact").ComponentProps<"div">} props Paragraphs, lists and displayed formulas. */
export const Prose = ({ text, ...rest }) => (
  <div class="text" {...rest} ref={useMarkdown(text, "render")} />
);

/** @param {{ text: string }} props One line. */
export const Inline = ({ text }) => <span ref={useMarkdown(text, "renderInline")} />;
