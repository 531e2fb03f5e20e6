import "./panel.css";
import "./books.css";
import "./game.css";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useLocation, useRoute } from "preact-iso/router";
import { Tabs } from "../ui";
import { Forces } from "./Books";
import { Connected } from "./Connected";
import { disputeKey, VerdictDialog } from "./disputes/VerdictDialog";
import { ScreenState, type Tab, type Tool } from "./screenState";
import { bare, useKeys } from "./keys";
import { Log } from "./Log";
import { Menu, type Opened } from "./menu/Menu";
import { Status } from "./menu/Status";
import { PlayPanel } from "./PlayPanel";
import { Rewind } from "./Rewind";
import { PUBLIC, type Session, useSession } from "./session";
import { HandOver, SecretsCovered } from "./SharedScreen";
import { Captions, SpeechButton } from "./speech/Speech";
import { Reopen } from "./Story";
import { AddRemark } from "./story/AddRemark";
import { Table } from "./Table";
import { ToolTray } from "./tools/ToolTray";

const TABS: [Tab, string][] = [
  ["play", "Play"],
  ["forces", "Forces"],
  ["log", "Log"],
];
const SHORTCUTS: Record<string, Tool> = { m: "measure", d: "dispute", h: "hand" };

export function Game() {
  const session = useSession(useRoute().params.id!, useLocation().query.seat);
  return (
    <Connected session={session}>
      {() => (
        <SecretsCovered session={session}>
          <Playing key={session} session={session} />
        </SecretsCovered>
      )}
    </Connected>
  );
}

function Playing({ session }: { session: Session }) {
  const [ui] = useState(() => new ScreenState(session));
  const { view, venue } = session;
  const [opened, setOpened] = useState<Opened>(null);
  const panel = useRef<HTMLDivElement>(null);
  const tab = ui.tab.value;
  const { unit, action } = session.focus.value;
  const verdict = ui.verdict.value;
  const heard = useRef(view.verdict?.id);

  useLayoutEffect(() => {
    if (view.verdict?.id !== heard.current) ui.verdict.value = view.verdict;
    heard.current = view.verdict?.id;
  }, [view.verdict?.id]);
  useLayoutEffect(() => ui.clear(), [view.revision]);
  useEffect(() => {
    if (view.prompt?.by !== view.seat) return;
    ui.tab.value = "play";
    if (ui.tool !== "play") ui.use(null);
  }, [view.revision]);
  useLayoutEffect(() => {
    panel.current!.scrollTop = tab === "log" ? panel.current!.scrollHeight : 0;
    // The button that was pressed has gone. The keyboard carries on from the panel, not the top of the page.
    if (document.activeElement === document.body) panel.current!.focus({ preventScroll: true });
  }, [tab, unit, action, view.revision]);
  useKeys((event) => {
    const tool = SHORTCUTS[bare(event)];
    if (event.key === "Escape") ui.back();
    else if (tool) ui.use(ui.tool === tool ? null : tool);
    else return false;
    return true;
  });

  return (
    <div class="game">
      <header class="bar">
        <Menu ui={ui} opened={opened} open={setOpened} />
        <div class="banner" style={{ borderColor: session.actingColour ?? "transparent" }}>
          <h1>{view.summary.banner}</h1>
          <small>
            {venue.names[view.seat]} · {view.title}
          </small>
        </div>
        <SpeechButton session={session} />
        <Status session={session} open={setOpened} />
        {view.seat !== PUBLIC && <AddRemark session={session} />}
        {view.seat !== PUBLIC && <Rewind session={session} />}
      </header>
      <Table ui={ui} />
      <Captions session={session} />
      <aside>
        <Tabs label="Panel" tabs={TABS} value={tab} onChange={(key) => (ui.tab.value = key)} />
        <div class="panel stack" ref={panel} role="tabpanel" tabIndex={-1}>
          <HandOver session={session} />
          <Reopen.Provider value={(number) => ui.reopen(number)}>
            {tab === "play" && (
              <ToolTray ui={ui}>
                <PlayPanel ui={ui} />
              </ToolTray>
            )}
            {tab === "forces" && <Forces ui={ui} />}
            {tab === "log" && <Log session={session} />}
          </Reopen.Provider>
        </div>
      </aside>
      {verdict && (
        <VerdictDialog
          key={disputeKey(verdict)}
          session={session}
          verdict={verdict}
          onClose={() => (ui.verdict.value = null)}
        />
      )}
    </div>
  );
}
