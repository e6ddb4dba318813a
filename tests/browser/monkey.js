// Works the lab's controls at random, and reports what each action did. It lets the page come to
// rest after each one, so that the same seed always makes the same choices.
async ([seed, count, mostSteps]) => {
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  const pick = (options) => options[Math.floor(random() * options.length)];
  const byId = (id) => document.getElementById(id);
  const fire = (element, type) => element.dispatchEvent(new Event(type, { bubbles: true }));
  const press = (target, key, more) =>
    target.dispatchEvent(
      new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true, ...more }),
    );
  const link = () => byId("full-lab").hash;
  const pause = () => byId("go").textContent === "Pause" && byId("go").click();
  const numbers = ["0", "1", "-1", "0.01", "0,5", "2/101", "30", "1e-9", "1e300", "", "<i>", "5 5"];
  const formulas = ["x^2+y^4", "log(xy)", "x^2+9y^2", "x-log(x)", "x^2+y^2+z^4", "<i>"];

  async function rest(name, isDone = () => true) {
    const deadline = performance.now() + 60_000;
    for (let calm = 0; calm < 2; ) {
      await new Promise((resume) => setTimeout(resume));
      const busy = document.querySelector(
        "[data-busy], [aria-busy=true]:not(canvas), .setup[inert]",
      );
      calm = busy || !isDone() ? 0 : calm + 1;
      if (performance.now() > deadline) {
        throw new Error(`No rest after “${name}”: ${busy?.cloneNode().outerHTML} at ${link()}`);
      }
    }
  }

  // How far a ball rolls depends on the clock, so playback stops before its first frame.
  new MutationObserver(pause).observe(byId("go"), { childList: true });

  // Running code, saving files, searches and the slow pictures have tests of their own.
  const spared =
    /Edit a copy|Save as|Copy|Choose or drop|Re-roll|Tun|[Cc]ontest|Change problem|Write a method|Enlarge|3-D|Basins|cloud/;
  function choose() {
    if (random() < 0.08) {
      byId("change-problem").click();
      const tiles = [...document.querySelectorAll("#gallery .tile")];
      return pick(tiles.filter((tile) => !spared.test(tile.textContent)));
    }
    if (random() < 0.1) return document.body;
    const all = document.querySelectorAll(
      "#lab :is(button:not(#undo), summary, select, input, :is(.list, .formula) textarea), #take-suggested",
    );
    const words = (e) => (e.localName === "select" ? "" : (e.labels?.[0] ?? e).textContent);
    return pick([...all].filter((e) => e.checkVisibility() && !spared.test(words(e))));
  }

  /** Returns the kind of action. */
  function work(control) {
    if (control === document.body || control.matches(".start-handle")) {
      press(control, pick([" ", "s", "s", "r", "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"]));
      return "entry";
    }
    if (control.localName === "select") {
      control.selectedIndex = Math.floor(random() * control.length);
      fire(control, "change");
      return "choice";
    }
    if (control.matches(".tile")) {
      control.click();
      return control.closest(".scenes") ? "scene" : "choice";
    }
    if (control.type === "range") {
      control.value = Number(control.min) + random() * (control.max - control.min);
      fire(control, "input");
      return "entry";
    }
    if (control.type === "text" || control.matches(":is(.list, .formula) textarea")) {
      control.value = pick(control.closest(".formula") ? formulas : numbers);
      fire(control, "change");
      return "entry";
    }
    control.click();
    return control.matches(".nudge") ? "entry" : "button";
  }

  /** A ready scene or a remedy may bring panels and a cap that would take minutes. */
  function callOffLongWork() {
    if (document.querySelector("#tab-tuning[aria-selected=true]")) {
      byId("panel-tabs").firstElementChild.click();
    }
    document.querySelector("#layers button").click();
    const cap = [...document.querySelectorAll("#stop-fields [type=text]")].at(-1);
    if (Number(cap.value) <= mostSteps) return;
    cap.value = mostSteps;
    fire(cap, "change");
  }

  const report = [];
  for (let done = 0; done < count; done += 1) {
    const [before, control] = [link(), choose()];
    const name = control.ariaLabel ?? (control.labels?.[0] ?? control).textContent.slice(0, 30);
    const kind = work(control);
    let isOpen = kind !== "scene";
    addEventListener("hashchange", () => (isOpen = true), { once: true });
    await rest(name, () => isOpen);
    const action = { name: name.trim(), kind, before, after: link() };
    if (byId("offer").checkVisibility()) {
      byId("undo").click();
      action.undone = link();
      press(document.body, "z", { ctrlKey: true, shiftKey: true });
      action.redone = link();
    }
    callOffLongWork();
    await rest(name);
    // Calling off may have restarted the run, and that offer is not the next action's.
    if (byId("offer").checkVisibility()) byId("offer-close").click();
    report.push(action);
  }
  return report;
};
