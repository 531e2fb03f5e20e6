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

/** A passing message, which stays long enough to be read. */
export function toast(text: string, tone: Toast["tone"] = "good") {
  const fresh = { text, tone };
  toasts.value = [...toasts.value.filter((other) => other.text !== text).slice(-2), fresh];
  setTimeout(() => dismiss(fresh), (tone === "bad" ? 5000 : 2500) + 40 * text.length);
}

export function Toasts() {
  return (
    <div class="toasts" role="status">
      {toasts.value.map((item) => (
        <button key={item.text} class={`toast ${item.tone}`} onClick={() => dismiss(item)}>
          <Icon name={item.tone === "bad" ? "warning" : "check"} />
          {item.text}
        </button>
      ))}
    </div>
  );
}
