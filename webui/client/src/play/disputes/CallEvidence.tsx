import { useRef } from "preact/hooks";
import type { Wire } from "../../api";
import { length } from "../../lengths";
import { Button } from "../../ui";
import type { ScreenState } from "../screenState";
import { TapeEntry } from "../TapeEntry";

/** Settles the range in a close call: by a tape, or by looking at both ends and dragging them. */
export function CallEvidence({ ui, call }: { ui: ScreenState; call: Wire["Call"] }) {
  const { session } = ui;
  const { verdict, has_picture, settings } = session.view;
  const earlier = useRef(verdict?.id);
  const { between, distance } = call;
  if (typeof distance !== "number") return null;
  const looked = verdict && verdict.id !== earlier.current && String(verdict.units) === String(between);
  const shorter = looked ? verdict.evidence.dragged.reduce((sum, shift) => sum + shift, 0) : 0;
  const byEye = Math.max(distance - shorter, 0);
  return (
    <>
      {between && has_picture && (session.umpire || !settings.hide_ranges) && (
        <div class="row even">
          <Button
            icon="eye"
            onClick={() => ui.dispute({ a: between[0], b: between[1], question: "range", choice: "" })}
          >
            Look at both ends
          </Button>
          {(shorter !== 0 || (looked && verdict.evidence.checked.includes(true))) && (
            <Button kind="primary" onClick={() => session.answer({ tape: byEye, by_eye: true })}>
              Use {length(byEye, session.centimetres, 2)}, as dragged
            </Button>
          )}
        </div>
      )}
      <TapeEntry centimetres={session.centimetres} onRead={(tape) => session.answer({ tape })} />
    </>
  );
}
