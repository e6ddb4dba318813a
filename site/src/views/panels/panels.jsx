/** The chart, the tabs under it, and the one of them that is enlarged on the stage. */

import { computed, effect, signal, untracked } from "@preact/signals";
import { render } from "preact";
import { byId } from "../../lib/dom.js";
import { python } from "../../python/ask.js";
import { landscapeInfo } from "../../state/scene.js";
import { enlargedPanel, namedPanels, showPanel } from "../../state/views.js";
import { Button, LinkButton, Toggles } from "../../widgets/basics.jsx";
import { lazy } from "../../widgets/lazy.jsx";
import { Checks, mountBadge } from "./checks.jsx";

/**
 * @typedef {object} Panel
 * @property {string} title
 * @property {import("preact").FunctionComponent} Content It exists only while it is shown.
 * @property {() => boolean} [suits] Whether this problem has it. By default every problem does.
 * @property {() => string | false} [under] The panel whose tab it shares.
 * @property {string} [view] Its name among the panels of a shared tab, if not its title.
 * @property {() => boolean} [unlisted] Whether it is offered only while it is open.
 * @property {boolean} [wide] Whether it has an Enlarge button.
 */

function hasTable() {
  const { box, spec } = landscapeInfo.value;
  return ["data", "network"].includes(box) && Boolean(spec.x ?? spec.data);
}

const isFunction = () => landscapeInfo.value.box === "code";
const isFit = () => landscapeInfo.value.pictures.includes("model");

/**
 * In the order of their tabs, by the names in PANEL_NAMES. The first that is listed opens by itself.
 * @type {Record<string, Panel>}
 */
const PANELS = {
  function: {
    title: "Function",
    Content: lazy(async () => (await import("./function.jsx")).FunctionEditor),
    suits: isFunction,
    wide: true,
  },
  result: {
    title: "Result",
    Content: lazy(async () => (await import("./result.jsx")).Result),
    suits: () => landscapeInfo.value.box === "data",
  },
  data: {
    title: "Data",
    Content: lazy(async () => (await import("./data.jsx")).Data),
    suits: hasTable,
    wide: true,
  },
  checks: {
    title: "Checks",
    Content: Checks,
    under: () => isFit() && "theory",
    unlisted: isFit,
  },
  theory: { title: "Theory", Content: lazy(async () => (await import("./theory.jsx")).Theory) },
  tuning: {
    title: "Tuning",
    view: "Map of settings",
    Content: lazy(async () => (await import("./tuning.jsx")).Tuning),
    wide: true,
  },
  contest: {
    title: "Contest",
    Content: lazy(async () => (await import("./contest.jsx")).Contest),
    under: () => "tuning",
    wide: true,
  },
  inspector: {
    title: "Step",
    Content: lazy(async () => (await import("./inspector.jsx")).Inspector),
  },
  table: {
    title: "Table",
    Content: lazy(async () => (await import("./table.jsx")).Table),
    under: () => (isFit() || isFunction()) && "inspector",
    wide: true,
  },
  code: { title: "Code", Content: lazy(async () => (await import("./code.jsx")).Code), wide: true },
};

const LoadedChart = lazy(async () => (await import("./charts.jsx")).ChartCard);

const suits = (/** @type {string} */ name) => name in PANELS && (PANELS[name].suits?.() ?? true);
const tabOf = (/** @type {string} */ name) => PANELS[name]?.under?.() || name;
const listed = () =>
  Object.keys(PANELS).filter((name) => suits(name) && !PANELS[name].unlisted?.());

const openPanel = computed(() => {
  const [named] = namedPanels.value;
  return suits(named) ? named : listed()[0];
});
const onStage = computed(() => {
  const name = enlargedPanel.value;
  return name === "chart" || suits(name) ? name : "";
});

/** @param {string} name */
function open(name) {
  showPanel(name);
  // A link need not name the panel that opens by itself.
  if (name === listed()[0] && namedPanels.value.length === 1) namedPanels.value = [];
}

/**
 * Open a panel and bring it into view.
 * @param {string} name
 */
export function revealPanel(name) {
  open(name);
  byId(`tab-${tabOf(name)}`).focus({ preventScroll: true });
  byId("panels").scrollIntoView({ block: "nearest" });
}

/** @param {string} name The panel to show on the stage, or "" to bring back the picture. */
function enlarge(name) {
  const moved = name || enlargedPanel.value;
  enlargedPanel.value = name;
  // The focus goes with the panel, or to its tab if another has been opened meanwhile.
  const next = document.getElementById(moved === "chart" ? "panel-charts" : `panel-${moved}`);
  (next ?? document.getElementById(`tab-${tabOf(moved)}`))?.focus({ preventScroll: true });
}

/** @param {{ name: string, children?: import("preact").ComponentChildren }} props */
function Sheet({ name, children }) {
  const { title, Content } = PANELS[name];
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: A panel scrolls, so the keyboard must reach it.
    <div id={`panel-${name}`} class="panel" role="tabpanel" aria-label={title} tabIndex={0}>
      {children}
      <Content />
    </div>
  );
}

/** @param {{ shown: string, enlarged: string }} props */
function Tabs({ shown, enlarged }) {
  const { title, wide } = PANELS[shown];
  const tabs = [...new Set(listed().map(tabOf))];
  const current = tabOf(shown);
  const marked = namedPanels.value.map(tabOf);
  const views = [...new Set([...listed(), shown])].filter((name) => tabOf(name) === current);

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by) return;
    event.stopPropagation();
    revealPanel(tabs[(tabs.indexOf(current) + by + tabs.length) % tabs.length]);
  }
  return (
    <>
      <div id="panel-tabs" class="tabs" role="tablist" aria-label="Look closer">
        {tabs.map((tab) => (
          <Button
            key={tab}
            id={`tab-${tab}`}
            role="tab"
            class={tab !== current && marked.includes(tab) ? "marked" : ""}
            aria-selected={tab === current}
            aria-controls={`panel-${tab === current ? shown : tab}`}
            tabIndex={tab === current ? 0 : -1}
            onClick={() => open(tab)}
            onKeyDown={onKeyDown}
          >
            {PANELS[tab].title}
          </Button>
        ))}
      </div>
      {shown === enlarged ? (
        <p class="absent">{title} is on the stage now.</p>
      ) : (
        <Sheet key={current} name={shown}>
          {views.length > 1 && (
            <div class="views">
              <Toggles
                label="View"
                options={Object.fromEntries(
                  views.map((name) => [name, PANELS[name].view ?? PANELS[name].title]),
                )}
                value={shown}
                onChoose={open}
              />
            </div>
          )}
          {wide && (
            <Button
              class="link enlarge"
              aria-label="Enlarge on the stage"
              onClick={() => enlarge(shown)}
            >
              Enlarge
            </Button>
          )}
        </Sheet>
      )}
    </>
  );
}

/** Its code must not compete with Python's download. */
const mayLoadChart = signal(false);

function Chart() {
  if (mayLoadChart.value) return <LoadedChart />;
  return (
    <p class="chart-promise">
      A chart of the loss, the height of the ball at each step, will be drawn here.
    </p>
  );
}

/** @param {{ name: string }} props */
function Enlarged({ name }) {
  return (
    <>
      <header>
        {name === "chart" ? "Chart" : PANELS[name].title}
        <LinkButton title="Esc" onClick={() => enlarge("")}>
          Back to the picture
        </LinkButton>
      </header>
      {name === "chart" ? (
        <div class="chart-card">
          <Chart />
        </div>
      ) : (
        <Sheet key={name} name={name} />
      )}
    </>
  );
}

export function mountPanels() {
  mountBadge(() => revealPanel("checks"));
  // Rendered at once, so that whoever opens a panel can give it the focus.
  effect(() => {
    const [shown, enlarged] = [openPanel.value, onStage.value];
    const absent = <p class="chart-promise">The chart is on the stage now.</p>;
    untracked(() => {
      render(<Tabs shown={shown} enlarged={enlarged} />, byId("panels"));
      render(enlarged === "chart" ? absent : <Chart />, byId("panel-charts"));
      byId("enlarged").hidden = !enlarged;
      render(enlarged && <Enlarged name={enlarged} />, byId("enlarged"));
    });
  });
  effect(() => {
    if (python.health.value.state === "ready") mayLoadChart.value = true;
  });
  effect(() => {
    // Fetched early, so that its first picture comes at once. If that fails, its tab will say so.
    if (python.hasBeenIdle.value) import("./tuning.jsx").catch(() => {});
  });
  document.addEventListener("keydown", ({ key, defaultPrevented }) => {
    const isTaken = defaultPrevented || document.querySelector("dialog[open]");
    if (key === "Escape" && enlargedPanel.value && !isTaken) enlarge("");
  });
}
