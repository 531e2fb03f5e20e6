import { signal } from "@preact/signals";
import { Switch } from "../ui";

const KEY = "vedette.cite-rules";

/** Whether this device shows rule codes and our rulings. */
export const citing = signal(localStorage.getItem(KEY) === "true");

export function CiteRules() {
  return (
    <Switch
      label="Show rule codes and rulings"
      value={citing.value}
      onChange={(on) => localStorage.setItem(KEY, String((citing.value = on)))}
    />
  );
}

/** A verdict keeps its sentences as they were given, with its limit's rule code in them. */
export const cited = (text: string, rule?: string) =>
  rule && !citing.value ? text.replaceAll(`, ${rule})`, ")").replaceAll(` (${rule})`, "") : text;
