import { runsAreIn } from "../../state/exporting.js";
import { notice } from "../../state/notice.js";
import { LinkButton } from "../../widgets/basics.jsx";

/**
 * @import { Figure } from "../slide.js"
 * @typedef {(width: number, height: number) => Promise<Omit<Figure, "width">>} MakeFigure
 */

const WIDTH = 620;

/** @param {{ make: MakeFigure }} props */
export function SaveButton({ make }) {
  const save = async () => {
    try {
      const { savePng, PICTURE_HEIGHT } = await import("../slide.js");
      await runsAreIn();
      await savePng({ ...(await make(WIDTH, PICTURE_HEIGHT)), width: WIDTH });
    } catch (error) {
      notice.value = `The figure could not be saved. ${/** @type {Error} */ (error).message}`;
    }
  };
  return (
    <LinkButton aria-label="Save as PNG" onClick={save}>
      Save
    </LinkButton>
  );
}
