import { useState } from "preact/hooks";
import { api, attempt, useLoad, type Wire } from "../../api";
import { CameraSteps, QrCode } from "../../camera/codes";
import { Badge, Button, Dialog, Empty, Loading, Notice, Tabs, toast } from "../../ui";
import { PUBLIC, type Session, UMPIRE } from "../session";

const ABOUT: Record<string, string> = {
  [UMPIRE]: "This code gives the umpire's powers and every secret. Show it to nobody else.",
  [PUBLIC]: "For a TV or an onlooker. It shows no secrets and can change nothing.",
};

function Codes({
  session,
  all,
  reload,
}: {
  session: Session;
  all: Wire["Invitation"][];
  reload: () => void;
}) {
  const ordered = [...all].sort((a, b) => Number(a.seat === UMPIRE) - Number(b.seat === UMPIRE));
  const [tab, setTab] = useState("0");
  const { seat, name, links, camera } = ordered[Number(tab)] ?? ordered[0]!;
  const joined = session.venue.joined.filter((each) => each === seat).length;
  const revoke = async () => {
    const params = { path: { game: session.game, invited: seat } };
    if ((await attempt(api.DELETE("/api/games/{game}/invitations/{invited}", { params }))) === undefined)
      return;
    toast(`${name} has a new code. The old one no longer works.`);
    reload();
  };
  return (
    <>
      {/* One code at a time, so that nobody scans another seat's. */}
      <Tabs
        label="Seat"
        tabs={ordered.map((each, index) => [String(index), each.name])}
        value={tab}
        onChange={setTab}
      />
      <div class="invitation">
        <QrCode links={links} of={name} />
        <div class="stack">
          <h2>
            {name}{" "}
            {!camera && (
              <Badge tone={joined ? "good" : "plain"}>
                {joined ? `${joined} connected` : "Not connected"}
              </Badge>
            )}
          </h2>
          {camera ? (
            <CameraSteps />
          ) : (
            <Notice tone={seat === UMPIRE ? "warn" : "plain"}>
              {ABOUT[seat] ??
                "Join the same Wi-Fi as this laptop, then point the phone's camera at the code."}
            </Notice>
          )}
          <Button kind="danger" onClick={revoke}>
            {camera ? "Turn out every camera phone" : "Turn out this seat"}
          </Button>
        </div>
      </div>
    </>
  );
}

export function Invitations({ session, onClose }: { session: Session; onClose: () => void }) {
  const [route, options] = ["/api/games/{game}/invitations", { params: session.params }] as const;
  const loaded = useLoad(() => api.GET(route, options));
  const invite = () => attempt(api.POST(route, options)).then(loaded.reload);
  const actions = !!loaded.data?.length && (
    <>
      <Button kind="danger" onClick={() => attempt(api.DELETE(route, options)).then(loaded.reload)}>
        Turn everyone out
      </Button>
      <Button onClick={invite}>The Wi-Fi has changed</Button>
    </>
  );
  return (
    <Dialog title="Phones and TV" wide={!!actions} onClose={onClose} actions={actions}>
      <Loading of={loaded}>
        {(all) =>
          all.length ? (
            <Codes session={session} all={all} reload={loaded.reload} />
          ) : (
            <Empty icon="phone" title="Only this laptop can reach the game">
              <p>
                Each player can have their own prompts on their phone. It takes Wi-Fi or a hotspot, but no
                internet and no account. If the firewall asks, allow it.
              </p>
              <Button kind="primary" onClick={invite}>
                Let phones join
              </Button>
            </Empty>
          )
        }
      </Loading>
    </Dialog>
  );
}
