import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { Button } from "./Button";
import { Icon } from "./Icon";

export type Tone = "plain" | "good" | "warn" | "bad";

interface PageProps {
  title: string;
  /** Where the back arrow leads. */
  back?: string;
  actions?: ComponentChildren;
  /** Gives the children the whole window under the bar, in place of a centred column. */
  fill?: boolean;
  children: ComponentChildren;
}

export function Page({ title, back, actions, fill, children }: PageProps) {
  useEffect(() => {
    document.title = title === "Vedette" ? title : `${title} · Vedette`;
  }, [title]);
  return (
    <div class={fill ? "page fill" : "page"}>
      <header class="bar">
        {back ? (
          <Button kind="quiet" icon="back" label="Back" href={back} />
        ) : (
          <img class="logo" src="/static/icon.svg" alt="" />
        )}
        <h1>{title}</h1>
        {actions}
      </header>
      <main class={fill ? undefined : "column stack"}>{children}</main>
    </div>
  );
}

export function Card(props: { title?: string; actions?: ComponentChildren; children: ComponentChildren }) {
  return (
    <section class="card stack">
      {props.title && (
        <header class="row">
          <h2 class="grow">{props.title}</h2>
          {props.actions}
        </header>
      )}
      {props.children}
    </section>
  );
}

export function Badge(props: { tone?: Tone; title?: string; children: ComponentChildren }) {
  return (
    <span class={`badge ${props.tone ?? "plain"}`} title={props.title}>
      {props.children}
    </span>
  );
}

export function Notice({ tone = "plain", children }: { tone?: Tone; children: ComponentChildren }) {
  return (
    <div class={`notice ${tone}`}>
      <Icon name={tone === "good" ? "check" : tone === "plain" ? "info" : "warning"} />
      <div class="grow">{children}</div>
    </div>
  );
}

interface TabsProps<T> {
  label: string;
  tabs: [key: T, label: string][];
  value: T;
  onChange: (key: T) => void;
}

export function Tabs<T extends string>({ label, tabs, value, onChange }: TabsProps<T>) {
  const step = (event: KeyboardEvent, from: number) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by) return;
    const to = (from + by + tabs.length) % tabs.length;
    onChange(tabs[to]![0]);
    ((event.currentTarget as HTMLElement).parentElement!.children[to] as HTMLElement).focus();
  };
  return (
    <div class="tabs" role="tablist" aria-label={label}>
      {tabs.map(([key, name], index) => (
        <button
          type="button"
          role="tab"
          aria-selected={key === value}
          tabIndex={key === value ? 0 : -1}
          onClick={() => onChange(key)}
          onKeyDown={(event) => step(event, index)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}
