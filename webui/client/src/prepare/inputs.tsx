import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { unitName } from "../lengths";
import { Icon, type IconName, LengthField as AnyLengthField, Notice, type NumberProps } from "../ui";
import type { Draft } from "./draft";
import { baseUnit, centimetres, worded } from "./units";
import { useSaveOnLeaving } from "./unsaved";

interface SavedWhenDoneProps<T> {
  value: T;
  onSave: (value: T) => unknown;
  children: (value: T, onChange: (value: T) => void) => ComponentChildren;
}

/** Holds what is being typed, and passes it on at Enter, on leaving the field, or once a choice is made. */
export function SavedWhenDone<T>({ value, onSave, children }: SavedWhenDoneProps<T>) {
  const [held, setHeld] = useState<{ value: T } | null>(null);
  const unsent = useRef<typeof held>(null);
  const inFlight = useRef<typeof held>(null);
  const settle = async () => {
    const sending = unsent.current;
    unsent.current = null;
    if (!sending) return;
    // A mistyped number gives back the value that it had, which is no change.
    if (JSON.stringify(sending.value) !== JSON.stringify((inFlight.current ?? { value }).value)) {
      inFlight.current = sending;
      await onSave(sending.value);
      if (inFlight.current === sending) inFlight.current = null;
    }
    setHeld((now) => (now === sending ? null : now));
  };
  useSaveOnLeaving(settle);
  const isTyping = (event: Event) => (event.target as HTMLInputElement).type === "text";
  return (
    <div
      class="settled"
      onFocusOut={settle}
      onKeyDown={(event) => event.key === "Enter" && settle()}
      onChange={(event) => isTyping(event) || settle()}
      onClick={(event) => (event.target as Element).closest("button") && settle()}
    >
      {children(held ? held.value : value, (next) => setHeld((unsent.current = { value: next })))}
    </div>
  );
}

/** A length in the unit that the set-up is shown in. */
export function LengthField<T extends number | null>(props: NumberProps<T>) {
  return <AnyLengthField {...props} unit={unitName(centimetres.value)} />;
}

/** A side of a base, in the unit chosen for bases. */
export function BaseField(props: NumberProps<number>) {
  return <AnyLengthField {...props} unit={baseUnit()} />;
}

/** Asks about sizes that look as if their unit was left off. */
export function DoubtedSizes({ draft }: { draft: Draft }) {
  return (
    <>
      {draft.doubted_sizes.map((doubt) => (
        <Notice tone="warn">{worded(doubt)}</Notice>
      ))}
    </>
  );
}

interface TileProps {
  icon: IconName;
  title: string;
  href?: string;
  pressed?: boolean;
  primary?: boolean;
  onClick?: () => unknown;
  children?: ComponentChildren;
}

/** A large choice with a line of explanation. */
export function Tile({ icon, title, href, pressed, primary, onClick, children }: TileProps) {
  const inside = (
    <>
      <Icon name={icon} />
      <span>
        <strong>{title}</strong>
        <small>{children}</small>
      </span>
    </>
  );
  const look = primary ? "tile primary" : "tile";
  return href ? (
    <a class={look} href={href}>
      {inside}
    </a>
  ) : (
    <button class={look} type="button" aria-pressed={pressed} onClick={onClick}>
      {inside}
    </button>
  );
}

export function Swatch({ colour }: { colour?: string }) {
  return <span class="swatch" style={{ background: colour }} />;
}

export function Fold({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <details class="fold">
      <summary>{title}</summary>
      <div class="stack">{children}</div>
    </details>
  );
}

export function Figure({ value, of }: { value: string; of: string }) {
  return (
    <div>
      <dt>{of}</dt>
      <dd>{value}</dd>
    </div>
  );
}
