import { useLayoutEffect, useRef } from "preact/hooks";

/** Shortcuts for the whole page, except while typing or in a dialog. The handler says whether it took the key. */
export function useKeys(handler: (event: KeyboardEvent) => boolean) {
  const latest = useRef(handler);
  latest.current = handler;
  useLayoutEffect(() => {
    const press = (event: KeyboardEvent) => {
      const busy = document.querySelector("dialog[open]") || document.activeElement?.matches("input, select");
      if (!busy && !event.repeat && !event.defaultPrevented && latest.current(event)) event.preventDefault();
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, []);
}

/** The key pressed, or nothing if it is part of a browser's shortcut. */
export const bare = (event: KeyboardEvent) =>
  event.ctrlKey || event.metaKey || event.altKey ? "" : event.key;
