import { useLocation } from "preact-iso/router";
import { api, attempt, useLoad } from "../../api";
import { forPaper } from "../../prepare/units";
import { Button, Dialog, type IconName, SelectField } from "../../ui";
import type { ScreenState } from "../screenState";
import { PUBLIC, type Session, UMPIRE } from "../session";
import { sharedAddress } from "../SharedScreen";
import { SpeechDialog } from "../speech/Speech";
import { Cameras, SendPhoto } from "./Cameras";
import { Corners } from "./Corners";
import { Films } from "./Films";
import { Invitations } from "./Invitations";
import { Settings } from "./Settings";

export type Opened = "menu" | "settings" | "invitations" | "cameras" | "films" | "speech" | "corners" | null;

interface Props {
  ui: ScreenState;
  opened: Opened;
  open: (dialog: Opened) => void;
}

const SHARED = ":shared";

function OtherDemos({ session }: { session: Session }) {
  const { route } = useLocation();
  const demos = useLoad(() => api.GET("/api/demos"));
  const start = async (key: string) => {
    const started = await attempt(api.POST("/api/demos/{key}", { params: { path: { key } } }));
    if (!started) return;
    route(`/game/${started.id}`);
    await attempt(api.POST("/api/games/{game}/put-away", { params: { path: session.params.path } }));
  };
  return (
    <>
      <h3 class="caption">Demos, on rendered footage</h3>
      <div class="menu">
        {demos.data?.map(({ key, title }) => (
          <Button icon="play" onClick={() => start(key)}>
            {title}
          </Button>
        ))}
      </div>
    </>
  );
}

function Entries({ ui, open }: Props) {
  const { session } = ui;
  const { view, venue, game, umpire } = session;
  const { query, route } = useLocation();
  const entry = (dialog: Opened, icon: IconName, name: string) => (
    <Button icon={icon} onClick={() => open(dialog)}>
      {name}
    </Button>
  );
  const sit = (seat: string) =>
    route(seat === SHARED ? sharedAddress(session) : `/game/${game}?${new URLSearchParams({ seat })}`, true);
  const showVerdict = () => {
    ui.verdict.value = view.verdict;
    open(null);
  };
  const putAway = async () => {
    route("/");
    await attempt(api.POST("/api/games/{game}/put-away", { params: { path: { game } } }));
  };
  return (
    <>
      <div class="menu">
        {umpire && venue.laptop && entry("invitations", "phone", "Invite phones")}
        <Button icon="tv" href={`/game/${game}/tv`} newTab>
          TV view
        </Button>
        {umpire && venue.laptop && (
          <Button icon="edit" href={`/game/${game}/change/forces`}>
            {venue.amendable ? "Units, terrain and rules" : "Change the terrain"}
          </Button>
        )}
        {umpire && entry("cameras", "camera", "Cameras")}
        {view.seat !== PUBLIC && (
          <SendPhoto session={session} onSent={() => open(null)} onNoCards={() => open("corners")} />
        )}
        {venue.by_corners && view.seat !== PUBLIC && entry("corners", "fit", "Tap the corners again")}
        {venue.reference && (
          <Button
            icon="book"
            href={forPaper(`/api/games/${game}/reference.pdf`, session.centimetres)}
            download
          >
            Quick reference
          </Button>
        )}
        {entry("speech", "speaker", "Speech")}
        {entry("films", "film", "Film and report")}
        <Button icon="play" href={`/game/${game}/replay${location.search}`}>
          Replay
        </Button>
        {view.verdict && (
          <Button icon="flag" onClick={showVerdict}>
            Last verdict
          </Button>
        )}
        {session.inCharge && entry("settings", "settings", "Settings")}
        {venue.laptop && (
          <Button icon="home" href="/">
            Home page
          </Button>
        )}
        {venue.laptop && !venue.demo && (
          <Button icon="download" onClick={putAway}>
            Put the game away
          </Button>
        )}
      </div>
      {venue.held === UMPIRE && (
        <SelectField
          label="This screen shows the game to"
          hint="The umpire sees every secret. Choose the shared screen if players can see this one."
          value={query.shared ? SHARED : view.seat}
          options={[...Object.entries(venue.names), [SHARED, "Everyone in turn (shared screen)"]]}
          onChange={sit}
        />
      )}
      {venue.demo && venue.laptop && <OtherDemos session={session} />}
      <small>{view.credit}</small>
    </>
  );
}

export function Menu(props: Props) {
  const { ui, opened, open } = props;
  const dialog = { session: ui.session, onClose: () => open(null) };
  return (
    <>
      <Button kind="quiet" icon="menu" label="Menu" onClick={() => open("menu")} />
      {opened === "menu" && (
        <Dialog title={ui.session.view.title} onClose={dialog.onClose}>
          <Entries {...props} />
        </Dialog>
      )}
      {opened === "settings" && <Settings {...dialog} />}
      {opened === "invitations" && <Invitations {...dialog} />}
      {opened === "cameras" && <Cameras {...dialog} onNoCards={() => open("corners")} />}
      {opened === "corners" && <Corners {...dialog} />}
      {opened === "speech" && <SpeechDialog {...dialog} />}
      {opened === "films" && <Films {...dialog} />}
    </>
  );
}
