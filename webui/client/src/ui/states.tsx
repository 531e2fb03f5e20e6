import type { ComponentChildren } from "preact";
import type { Loaded, Refusal } from "../api";
import { Button } from "./Button";
import { Icon, type IconName } from "./Icon";

export function Empty(props: { icon: IconName; title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <Icon name={props.icon} />
      <h3>{props.title}</h3>
      {props.children}
    </div>
  );
}

export function ErrorState({ refusal, retry }: { refusal: Refusal; retry?: () => void }) {
  return (
    <div role="alert">
      <Empty icon="warning" title="That didn't work">
        <p class="lines">{refusal.message}</p>
        {retry && <Button onClick={retry}>Try again</Button>}
      </Empty>
    </div>
  );
}

export function Spinner({ text = "Loading…" }: { text?: string }) {
  return (
    <div class="empty" role="status">
      <span class="spinner" />
      <p>{text}</p>
    </div>
  );
}

/** Shows a spinner, then the error or the children, for what `useLoad` gives. */
export function Loading<T>({ of, children }: { of: Loaded<T>; children: (data: T) => ComponentChildren }) {
  if (of.refusal) return <ErrorState refusal={of.refusal} retry={of.reload} />;
  return of.data === undefined ? <Spinner /> : <>{children(of.data)}</>;
}
