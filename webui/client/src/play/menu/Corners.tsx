import { api, unwrap } from "../../api";
import { TapCorners } from "../../table/TapCorners";
import { Dialog } from "../../ui";
import type { Session } from "../session";

/** For a new photo or a knocked camera, where there are no anchor cards. */
export function Corners({ session, onClose }: { session: Session; onClose: () => void }) {
  const { view, params, game } = session;
  return (
    <Dialog wide title="The table's corners" onClose={onClose}>
      <div class="corners-dialog">
        <TapCorners
          address={`/api/games/${game}/corners/picture`}
          live={view.cameras.some(({ state }) => state === "live")}
          size={view.size}
          centimetres={session.centimetres}
          fit={(body) => unwrap(api.PUT("/api/games/{game}/corners", { params, body }))}
          done={["Done", onClose]}
        />
      </div>
    </Dialog>
  );
}
