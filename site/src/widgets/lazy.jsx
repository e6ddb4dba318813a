import { useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";

/**
 * Make a component whose code is downloaded when it is first shown.
 * @template {object} P
 * @param {() => Promise<import("preact").ComponentType<P>>} load
 * @returns {import("preact").FunctionComponent<P>}
 */
export function lazy(load) {
  /** @type {import("preact").ComponentType<P> | undefined} */
  let Loaded;
  return function Lazy(props) {
    const outcome = useSignal(Loaded ? "loaded" : "loading");
    useLayoutEffect(() => {
      load().then(
        (component) => {
          Loaded = component;
          outcome.value = "loaded";
        },
        (error) => {
          console.error(error);
          outcome.value = "failed";
        },
      );
    }, []);
    if (outcome.value === "failed") return <LoadFailure />;
    return Loaded ? <Loaded {...props} /> : <div aria-busy="true" />;
  };
}

/** Browsers remember a failed import, so only a reload tries again. The address keeps the scene. */
export function LoadFailure() {
  return (
    <p class="absent" role="alert">
      This part could not be loaded. Check the connection.{" "}
      <button type="button" onClick={() => location.reload()}>
        Reload
      </button>
    </p>
  );
}
