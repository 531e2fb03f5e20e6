import "./disputes.css";
import { useRef, useState } from "preact/hooks";
import { api, attempt, upload, type Wire } from "../../api";
import { Badge, Button, Dialog, FileButton } from "../../ui";
import { cited } from "../citing";
import { PUBLIC, type Session } from "../session";
import { TapeEntry } from "../TapeEntry";
import { capital, Insets, insetsOf, Magnifier } from "./Insets";

type Verdict = Wire["Verdict"];

const ANSWERS = { within: "Yes", beyond: "No", close: "Not yet decided", measured: "" };
const LENGTHS = ["range", "contact", "move"];

export const verdictAddress = (game: string, verdict: Verdict, form: "card" | "photo") =>
  `/api/games/${game}/disputes/${verdict.id}/${form}`;

/** The same for every verdict on one dispute. */
export const disputeKey = ({ question, limit, reading, measurement }: Verdict) =>
  JSON.stringify([question, limit, reading?.line ?? measurement.line]);

export function Answer({ verdict }: { verdict: Verdict }) {
  return (
    <section class={`answer ${verdict.outcome}`} aria-label="Verdict" aria-live="polite">
      <p class="headline">
        {verdict.asked && (
          <b>
            {verdict.asked} {ANSWERS[verdict.outcome]}
          </b>
        )}
        <span class="reading">{verdict.value}</span>
      </p>
      <p>
        {verdict.close && <Badge tone="warn">Close call</Badge>} {cited(verdict.finding, verdict.limit?.rule)}
      </p>
    </section>
  );
}

/** What the answer rests on. With `onOpen`, an end can be tapped. */
export function Evidence(props: { game: string; verdict: Verdict; onOpen?: (index: number) => void }) {
  const { game, verdict } = props;
  return (
    <>
      <div class={`evidence with-${insetsOf(verdict).length}`}>
        <Insets {...props} />
        <img
          class="verdict-photo"
          src={verdictAddress(game, verdict, "photo")}
          alt="The line that was measured"
        />
      </div>
      {verdict.details.length > 0 && (
        <p class="muted">{cited(verdict.details.join(" "), verdict.limit?.rule)}</p>
      )}
    </>
  );
}

/** Sends changes one after another, each to the verdict that the last one gave. */
function useChanges(session: Session, verdict: Verdict) {
  const [latest, queue] = [useRef(verdict), useRef<Promise<unknown>>(Promise.resolve())];
  if (verdict.id > latest.current.id) latest.current = verdict;
  type Params = { path: { game: string; verdict: number }; query: { seat?: string } };
  return (request: (params: Params, last: Verdict) => Parameters<typeof attempt<Verdict>>[0]) =>
    (queue.current = queue.current.then(async () => {
      const params = { ...session.params, path: { game: session.game, verdict: latest.current.id } };
      latest.current =
        (await attempt(request(params, latest.current), session.centimetres)) ?? latest.current;
      await session.refresh();
    }));
}

export function VerdictDialog({
  session,
  verdict,
  onClose,
}: {
  session: Session;
  verdict: Verdict;
  onClose: () => void;
}) {
  const { game, umpire, centimetres } = session;
  const [magnified, setMagnified] = useState<number | null>(null);
  const [putOff, setPutOff] = useState(false);
  const [challenging, setChallenging] = useState(false);
  const change = useChanges(session, verdict);
  const settle = (body: Wire["Settlement"]) =>
    change((params) => api.POST("/api/games/{game}/disputes/{verdict}/settle", { params, body }));
  const challenge = (body: (last: Verdict) => Wire["Objection"]) =>
    change((params, last) =>
      api.POST("/api/games/{game}/disputes/{verdict}/challenge", { params, body: body(last) }),
    );
  const drag = (index: number, inches: number) =>
    challenge(({ reading, evidence }) => ({
      dragged: reading!.insets.map((_, at) => (at === index ? inches : (evidence.dragged[at] ?? 0))),
    }));
  const check = (index: number) =>
    challenge(({ reading, evidence }) => ({
      dragged: reading!.insets.map((_, at) => evidence.dragged[at] ?? 0),
      checked: reading!.insets.map((_, at) => at === index || !!evidence.checked[at]),
    }));
  const sendCloseUp = (file: File) =>
    change((params) =>
      api.POST("/api/games/{game}/disputes/{verdict}/close-up", { params, ...upload(file) }),
    );

  const mayChange = umpire || (session.view.seat !== PUBLIC && !verdict.evidence.final);
  const [waits, answered] = [verdict.outcome === "close", verdict.outcome !== "measured"];
  const isLength = LENGTHS.includes(verdict.question);
  const pictured = insetsOf(verdict).length > 0;
  const mayDrag = mayChange && isLength && pictured && verdict.evidence.tape === null;
  const open = mayChange && (waits || challenging);

  // A close call on a labelled unit goes straight to the real edges of its bases.
  const due = mayDrag ? verdict.to_check[0] : undefined;
  const end = magnified ?? (putOff ? undefined : due);

  if (end !== undefined && mayDrag) {
    const done = verdict.reading!.insets[end]!.loose ? (
      <>
        <Button onClick={() => (setPutOff(true), setMagnified(null))}>Can't tell</Button>
        <Button key={end} kind="primary" onClick={() => check(end).then(() => setMagnified(null))}>
          It is on the edge
        </Button>
      </>
    ) : (
      <Button kind="primary" onClick={() => setMagnified(null)}>
        Done
      </Button>
    );
    return (
      <Dialog title={capital(verdict.title)} wide onClose={onClose} actions={done}>
        <Magnifier
          {...{ game, verdict, centimetres }}
          key={end}
          index={end}
          onShift={(inches) => (setMagnified(end), drag(end, inches))}
        />
        <Answer verdict={verdict} />
      </Dialog>
    );
  }
  const actions = (
    <>
      <Button
        icon="download"
        label="Save the picture"
        href={verdictAddress(game, verdict, "card")}
        download
      />
      {mayChange && !open && (
        <Button icon="flag" onClick={() => setChallenging(true)}>
          Challenge
        </Button>
      )}
      <Button kind="primary" usesFields={false} onClick={onClose}>
        Play on
      </Button>
    </>
  );
  const after = (sent: Promise<unknown>) => sent.then(() => setChallenging(false));
  return (
    <Dialog title={capital(verdict.title)} wide onClose={onClose} actions={actions}>
      <Answer verdict={verdict} />
      {open && (
        <section class="prompt stack" aria-label="Challenge">
          {mayDrag && <p>Tap an end below, and drag it onto the real edge of the base.</p>}
          {isLength && (
            <TapeEntry
              label={mayDrag ? undefined : "What the tape reads"}
              centimetres={centimetres}
              onRead={(tape) => after(umpire ? settle({ tape }) : challenge(() => ({ tape })))}
            />
          )}
          <div class="row even">
            {pictured && (
              <FileButton icon="camera" accept="image/*" capture onFile={sendCloseUp}>
                Take a close-up
              </FileButton>
            )}
            {answered && umpire && (
              <>
                <Button onClick={() => after(settle({ within: true }))}>Rule yes</Button>
                <Button onClick={() => after(settle({ within: false }))}>Rule no</Button>
              </>
            )}
            {answered && !umpire && !waits && (
              <Button onClick={() => after(challenge(() => ({})))}>Ask the umpire</Button>
            )}
          </div>
        </section>
      )}
      <Evidence game={game} verdict={verdict} onOpen={mayDrag ? setMagnified : undefined} />
    </Dialog>
  );
}
