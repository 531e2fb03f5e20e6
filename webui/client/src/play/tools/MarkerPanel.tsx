import { Button, TextField } from "../../ui";
import type { ScreenState } from "../screenState";
import { keepsBooksOf, send, useTableTaps } from "./tray";

export function MarkerPanel({ ui }: { ui: ScreenState }) {
  const { session, tray } = ui;
  const name = tray.marker.value.trim();
  useTableTaps(tray, (at, unit) => {
    if (!name) return;
    // Put away at once, so that a double tap leaves one marker.
    ui.use(null);
    return unit && keepsBooksOf(session, session.card(unit)!.side)
      ? send(session, { tool: "counter", unit, name, add: 1, marker: true })
      : send(session, { tool: "marker", marker: { name, at }, remove: false });
  });
  return (
    <>
      <p class="question">{name ? "Tap a point, or one of your units." : "Give it a name."}</p>
      <TextField
        label="Name"
        maxLength={60}
        value={tray.marker.value}
        onChange={(text) => (tray.marker.value = text)}
      />
      <section class="list" aria-label="Markers">
        {session.view.tools!.box.markers.map((marker) => (
          <div class="row" onPointerEnter={() => (ui.from.value = marker.at)}>
            <b class="grow">{marker.name}</b>
            <Button
              icon="trash"
              label={`Take away ${marker.name}`}
              onClick={async () => {
                await send(session, { tool: "marker", marker, remove: true });
                ui.from.value = null;
              }}
            />
          </div>
        ))}
      </section>
    </>
  );
}
