import type { Wire } from "../api";
import { Notice } from "../ui";

interface Props {
  check: Wire["Check"];
  /** A newer one is on its way. */
  stale: boolean;
  /** Nothing has been tried yet, so a failure is nobody's fault. */
  unbegun?: boolean;
}

/** What the rule makes of the stands, or the point, as they are now. */
export function RunningCheck({ check, stale, unbegun }: Props) {
  return (
    <div role="status" class="check" aria-busy={stale}>
      <Notice tone={unbegun || stale ? "plain" : check.close ? "warn" : check.ok ? "good" : "bad"}>
        <b>{check.text}</b> {check.close && "It is within the measuring error."}
      </Notice>
    </div>
  );
}
