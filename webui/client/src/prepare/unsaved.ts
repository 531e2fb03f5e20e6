import { type Signal, signal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Draft } from "./draft";

/** Calls `save` as a component goes, and as the page is reloaded or closed. Neither takes the focus from a field. */
export function useSaveOnLeaving(save: () => unknown) {
  const latest = useRef(save);
  latest.current = save;
  useEffect(() => {
    const leave = () => void latest.current();
    const events = ["beforeunload", "pagehide"]; // an iPhone has only the second
    for (const event of events) addEventListener(event, leave);
    return () => {
      for (const event of events) removeEventListener(event, leave);
      leave();
    };
  }, []);
}

const held = new Map<string, Signal<unknown>>();

/** Work that the server can't take yet. It outlasts a reload, and belongs to this one set-up. */
export function unsaved<T>(draft: Draft, name: string): [T | undefined, (value?: T) => void] {
  const key = `vedette.${name}.${draft.id}`;
  if (!held.has(key)) held.set(key, signal(JSON.parse(sessionStorage.getItem(key) ?? "null") ?? undefined));
  const stored = held.get(key) as Signal<T | undefined>;
  return [
    stored.value,
    (value) => sessionStorage.setItem(key, JSON.stringify((stored.value = value) ?? null)),
  ];
}
