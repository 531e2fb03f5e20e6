import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { unitName } from "../lengths";
import { Icon, type IconName, LengthField as AnyLengthField, type NumberProps } from "../ui";
import { centimetres } from "./units";

interface SettledProps<T> {
  value: T;
  onSettle: (value: T) => unknown;
  children: (value: T, onChange: (value: T) => void) => ComponentChildren;
}

/** Holds what is being typed, and passes it on at Enter, on leaving the field, or once a choice is made. */
export function Settled<T>({ value, onSettle, children }: SettledProps<T>) {
  const [held, setHeld] = useState<{ value: T } | null>(null);
  const unsent = useRef<typeof held>(null);
  const save = useRef(onSettle);
  save.current = onSettle;
  const settle = async () => {
    const sending = unsent.current;
    unsent.current = null;
    if (!sending) return;
    await save.current(sending.value);
    setHeld((now) => (now === sending ? null : now));
  };
  // A dialog that closes takes its fields away without their losing focus.
  useEffect(() => () => void settle(), []);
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
