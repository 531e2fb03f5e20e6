import { signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { api, type Wire } from "../../api";
import type { Point } from "../../table/geometry";
import type { Session } from "../session";

export type TrayTool = "dice" | "template" | "score" | "marker" | "clocks";
type Tap = (point: Point, unit?: string) => unknown;

/** The tool that is in this player's hand, and how each was last set. */
export class Tray {
  readonly open = signal<TrayTool | null>(null);
  readonly dice = signal<{ sides?: number; need: number | null; side: string }>({ need: null, side: "" });
  readonly template = signal<{ name: string; template: Wire["Template"] } | null>(null);
  readonly marker = signal("Smoke");
  /** What the open tool does with a tap on the table, if anything. */
  onTap: Tap | null = null;
}

export function useTableTaps(tray: Tray, onTap: Tap | null) {
  useLayoutEffect(() => {
    tray.onTap = onTap;
    return () => void (tray.onTap = null);
  });
}

/** Resolves once the page shows what came of it. False if it was refused. */
export const send = (session: Session, use: Wire["ToolUse"]["use"]) =>
  session.change(api.POST("/api/games/{game}/tools", { params: session.params, body: { use } }));

export const ownSide = ({ view }: Session) => view.seats.find((seat) => seat.key === view.seat)?.side;

export const keepsBooksOf = (session: Session, side: string) => session.umpire || ownSide(session) === side;

export const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
