import { Button } from "../../ui";
import type { Session } from "../session";
import { sharedAddress } from "../SharedScreen";
import { clock } from "./Recording";
import type { Opened } from "./Menu";

/** The umpire's glance at the cameras, the recording and the phones. */
export function Status({ session, open }: { session: Session; open: (dialog: Opened) => void }) {
  const { view, venue } = session;
  if (!session.umpire) return null;
  const states = view.cameras.map((camera) => camera.state);
  const troubled = states.includes("lost") || view.warnings.length > 0;
  const said = states.includes("lost")
    ? "Camera lost"
    : troubled
      ? "Check the camera"
      : states.includes("live")
        ? "Live"
        : states.includes("connecting")
          ? "Connecting"
          : view.has_picture
            ? "Still picture"
            : "Drawn map";
  return (
    <div class="status">
      {view.secrets && (
        <span class="warn">
          <Button kind="quiet" icon="eye" label="Hide secrets" href={sharedAddress(session)}>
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
      <span class={troubled ? "warn" : states.includes("live") ? "good roomy" : "plain roomy"}>
        <Button
          kind="quiet"
          icon={troubled ? "warning" : view.has_picture ? "camera" : "map"}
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
