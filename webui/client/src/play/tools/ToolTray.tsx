import "./tools.css";
import type { ComponentChildren } from "preact";
import { Button, type IconName } from "../../ui";
import { SideMark } from "../Books";
import type { ScreenState } from "../screenState";
import { PUBLIC } from "../session";
import { ActionButton } from "../UnitPanel";
import { Clocks, ClocksPanel } from "./Clocks";
import { DicePanel } from "./DicePanel";
import { MarkerPanel } from "./MarkerPanel";
import { ScorePanel } from "./ScorePanel";
import { TemplatePanel } from "./TemplatePanel";
import type { TrayTool } from "./tray";

const TOOLS: [TrayTool, IconName, string][] = [
  ["dice", "dice", "Dice"],
  ["template", "target", "Template"],
  ["score", "star", "Score"],
  ["marker", "pin", "Marker"],
  ["clocks", "clock", "Clocks"],
];

/** The game's own panel, with the tools above it while this player is in the middle of nothing else. */
export function ToolTray({ ui, children }: { ui: ScreenState; children: ComponentChildren }) {
  const { view, venue, focus } = ui.session;
  // Where the rules offer a unit little, the dice are what comes after reading its range.
  const busy = view.yours || (focus.value.unit && !view.tools?.free);
  const idle = !busy && ui.tool === (venue.measuring ? "measure" : "play");
  const shown = idle && !!view.tools;
  // A game that was saved with no turns has only its tape, which leaves no room for this.
  const start = shown && venue.measuring && !view.turn && view.actions[0];
  return (
    <>
      {shown && <Tools ui={ui} />}
      {!(shown && ui.tray.open.value) && children}
      {start && !ui.tray.open.value && <ActionButton session={ui.session} action={start} />}
    </>
  );
}

/** One row of them. Under it is the one that is open, or else the clocks and the score, once they are in use. */
function Tools({ ui }: { ui: ScreenState }) {
  const { session, tray } = ui;
  const { view } = session;
  const open = tray.open.value;
  if (view.seat === PUBLIC) return <Clocks session={session} />;
  const toggle = (tool: TrayTool) => {
    ui.use(null);
    if (tool !== open) tray.open.value = tool;
  };
  const score = Object.entries(view.summary.score);
  return (
    <>
      <div
        class={open || view.tools?.free ? "keys tool-row" : "keys tool-row seldom"}
        role="toolbar"
        aria-label="Game tools"
      >
        {TOOLS.filter(([tool]) => view.seats.length || tool !== "clocks").map(([tool, icon, name]) => (
          <Button kind="quiet" icon={icon} pressed={tool === open} onClick={() => toggle(tool)}>
            {name}
          </Button>
        ))}
      </div>
      {open === "dice" && <DicePanel ui={ui} />}
      {open === "template" && <TemplatePanel ui={ui} />}
      {open === "score" && <ScorePanel ui={ui} />}
      {open === "marker" && <MarkerPanel ui={ui} />}
      {open === "clocks" && <ClocksPanel session={session} />}
      {!open && <Clocks session={session} />}
      {!open && score.length > 0 && !view.result && (
        <p class="points" aria-label="Score">
          {score.map(([side, points]) => (
            <span>
              <SideMark view={view} side={side} /> {view.sides[side]?.name ?? side} <b>{points}</b>
            </span>
          ))}
        </p>
      )}
    </>
  );
}
