import { api, type Wire } from "../api";
import { Button, Dialog, Notice } from "../ui";
import type { Session } from "./session";
import { TapeEntry } from "./TapeEntry";

export const verdictAddress = (session: Session, verdict: Wire["Verdict"], form: "card" | "photo") =>
  `/api/games/${session.game}/disputes/${verdict.id}/${form}`;

export function VerdictDialog({
  session,
  verdict,
  onClose,
}: {
  session: Session;
  verdict: Wire["Verdict"];
  onClose: () => void;
}) {
  const settle = (body: Wire["Settlement"]) => {
    const params = { ...session.params, path: { game: session.game, verdict: verdict.id } };
    return session.change(api.POST("/api/games/{game}/disputes/{verdict}/settle", { params, body }));
  };
  const actions = (
    <>
      <Button icon="download" href={verdictAddress(session, verdict, "card")} download>
        Save the picture
      </Button>
      <Button kind="primary" onClick={onClose}>
        Play on
      </Button>
    </>
  );
  const open = verdict.outcome === "close";
  return (
    <Dialog title={verdict.title} wide onClose={onClose} actions={actions}>
      <img
        class="verdict-photo"
        src={verdictAddress(session, verdict, "photo")}
        alt="The line that was measured"
      />
      <p class="reading">{verdict.value}</p>
      <Notice tone={open ? "warn" : verdict.outcome === "beyond" ? "bad" : "good"}>
        <b>{verdict.finding}</b> {verdict.details.join(" ")}
      </Notice>
      {session.umpire && open && (
        <div class="row even">
          <Button onClick={() => settle({ within: true })}>Rule it within</Button>
          <Button onClick={() => settle({ within: false })}>Rule it beyond</Button>
        </div>
      )}
      {session.umpire && (
        <TapeEntry key={verdict.id} centimetres={session.centimetres} onRead={(tape) => settle({ tape })} />
      )}
    </Dialog>
  );
}
