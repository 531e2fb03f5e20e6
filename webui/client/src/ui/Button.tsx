import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { focusMistyped } from "./fields";
import { Icon, type IconName } from "./Icon";

interface Look {
  kind?: "plain" | "primary" | "quiet" | "danger";
  icon?: IconName;
  /** The name of a button that shows only its icon. */
  label?: string;
  disabled?: boolean;
  children?: ComponentChildren;
}

interface Props extends Look {
  /** While a promise that it returns is pending, further taps are ignored. */
  onClick?: () => unknown;
  href?: string;
  newTab?: boolean;
  download?: boolean;
  submit?: boolean;
  pressed?: boolean;
  /** It acts on what is typed, so it waits until a mistyped field is mended. A primary button always does. */
  usesFields?: boolean;
}

/** A handler that can't be started twice at once, and whether it is running. */
export function useBusy(handler?: () => unknown): [() => Promise<void>, boolean] {
  const running = useRef(false);
  const [busy, setBusy] = useState(false);
  const run = async () => {
    const result = running.current ? undefined : handler?.();
    if (!(result instanceof Promise)) return;
    setBusy((running.current = true));
    await result.finally(() => setBusy((running.current = false)));
  };
  return [run, busy];
}

export function Button({ kind = "plain", icon, label, children, ...props }: Props) {
  const [run, busy] = useBusy(props.onClick);
  const shared = { class: `button ${kind}${children ? "" : " square"}`, title: label, "aria-label": label };
  const inside = [icon && <Icon name={icon} />, children && <span>{children}</span>];
  const stopped = (event: Event) => {
    const within = (event.currentTarget as Element).closest("dialog, body")!;
    if (!(props.usesFields ?? kind === "primary") || !focusMistyped(within)) return false;
    event.preventDefault();
    event.stopPropagation(); // or the router would follow the link
    return true;
  };
  if (props.href && !props.disabled) {
    const target = props.newTab ? "_blank" : undefined;
    return (
      <a
        {...shared}
        href={props.href}
        target={target}
        download={props.download ? "" : undefined}
        onClick={stopped}
      >
        {inside}
      </a>
    );
  }
  return (
    <button
      {...shared}
      type={props.submit ? "submit" : "button"}
      disabled={props.disabled}
      aria-pressed={props.pressed}
      aria-busy={busy}
      aria-disabled={busy || undefined}
      onClick={(event) => stopped(event) || run()}
    >
      {inside}
    </button>
  );
}

/** Picks a file. On a phone, `capture` opens the camera instead. */
export function FileButton({
  accept,
  capture,
  onFile,
  ...look
}: Look & { accept?: string; capture?: boolean; onFile: (file: File) => unknown }) {
  const input = useRef<HTMLInputElement>(null);
  const [send, busy] = useBusy(() => {
    const file = input.current?.files?.[0];
    input.current!.value = ""; // so that the same file can be picked again
    return file && onFile(file);
  });
  return (
    <>
      <input
        ref={input}
        type="file"
        accept={accept}
        capture={capture ? "environment" : undefined}
        hidden
        onChange={send}
      />
      <Button {...look} disabled={look.disabled || busy} onClick={() => input.current?.click()} />
    </>
  );
}
