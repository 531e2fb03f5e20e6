import { signal } from "@preact/signals";
import { Icon } from "./Icon";

interface Toast {
  text: string;
  tone: "good" | "bad";
}

const toasts = signal<Toast[]>([]);

function dismiss(gone: Toast) {
  toasts.value = toasts.value.filter((other) => other !== gone);
}

/** Taps go through a toast to what it covers, and clear it away. */
export function dismissToastsOnTap() {
  document.addEventListener("pointerdown", ({ clientX: x, clientY: y }) => {
    const under = [...document.querySelectorAll(".toasts")].some((each) => {
      const { left, right, top, bottom } = each.getBoundingClientRect();
      return left < x && x < right && top < y && y < bottom;
    });
    if (under) toasts.value = [];
  });
}

/** A passing message, which stays long enough to be read. */
export function toast(text: string, tone: Toast["tone"] = "good") {
  const fresh = { text, tone };
  // Only faults pile up: a run of undos would cover a phone's map.
  const faults = toasts.value.filter((other) => other.tone === "bad" && other.text !== text);
  toasts.value = [...faults.slice(-2), fresh];
  setTimeout(() => dismiss(fresh), (tone === "bad" ? 5000 : 2500) + 40 * text.length);
}

export function Toasts() {
  return (
    <div class="toasts" role="status">
      {toasts.value.map((item) => (
        <div key={item.text} class={`toast ${item.tone}`}>
          <Icon name={item.tone === "bad" ? "warning" : "check"} />
          {item.text}
        </div>
      ))}
    </div>
  );
}
