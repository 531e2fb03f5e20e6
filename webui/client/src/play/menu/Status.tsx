import { Button } from "../../ui";
import type { Session } from "../session";
import { coveredAddress } from "../SharedScreen";
import { clock } from "./Recording";
import type { Opened } from "./Menu";

/** It is live only once the table's picture is on this screen. */
function cameraState({ view, picture }: Session): [said: string, tone: "warn" | "good" | "plain"] {
  const states = view.cameras.filter((camera) => !camera.second_angle).map((camera) => camera.state);
  if (view.cameras.some((camera) => camera.state === "lost")) return ["Camera lost", "warn"];
  if (view.warnings.length) return ["Check the camera", "warn"];
  if (states.includes("live"))
    return view.has_picture && picture.value ? ["Live", "good"] : ["Finding the table", "plain"];
  if (states.includes("connecting")) return ["Connecting", "plain"];
  return [view.has_picture ? "Still picture" : "Drawn map", "plain"];
}

/** The umpire's glance at the cameras, the recording and the phones. */
export function Status({ session, open }: { session: Session; open: (dialog: Opened) => void }) {
  const { view, venue } = session;
  if (!session.umpire) return null;
  const [said, tone] = cameraState(session);
  return (
    <div class="status">
      {view.secrets && (
        <span class="warn">
          <Button kind="quiet" icon="eye" label="Hide secrets" href={coveredAddress(session)}>
            Hide secrets
          </Button>
        </span>
      )}
      {venue.recording?.recording && (
        <span class="bad">
          <Button kind="quiet" icon="record" label="Recording" onClick={() => open("films")}>
            {clock(venue.recording.seconds)}
          </Button>
        </span>
      )}
      <span class={tone === "warn" ? tone : `${tone} roomy`}>
        <Button
          kind="quiet"
          icon={tone === "warn" ? "warning" : view.has_picture ? "camera" : "map"}
          label={`Cameras: ${said}`}
          onClick={() => open("cameras")}
        >
          {said}
        </Button>
      </span>
      {venue.laptop && (
        <span class="plain roomy">
          <Button kind="quiet" icon="phone" label="Phones and TV" onClick={() => open("invitations")}>
            {venue.joined.length ? `${venue.joined.length} joined` : "Invite"}
          </Button>
        </span>
      )}
    </div>
  );
}
