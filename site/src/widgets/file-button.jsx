import { useRef } from "preact/hooks";
import { Button } from "./basics.jsx";

/** @param {{ take: (file: File) => unknown, accept?: string, class?: string, children: string }} props */
export function FileButton({ take, accept, ...button }) {
  const picker = useRef(/** @type {HTMLInputElement | null} */ (null));
  /** @param {{ currentTarget: HTMLInputElement }} event */
  function onChange({ currentTarget }) {
    const [file] = currentTarget.files ?? [];
    // Otherwise choosing the same file again would fire no event.
    currentTarget.value = "";
    if (file) take(file);
  }
  return (
    <>
      <Button {...button} onClick={() => picker.current?.click()} />
      <input ref={picker} type="file" accept={accept} hidden onChange={onChange} />
    </>
  );
}
