import "./moves.css";
import { api, type Wire } from "../api";
import { Button, toast } from "../ui";
import { SideMark } from "./Books";
import type { Session } from "./session";

type Move = Wire["TableMove"];

function Heading({ session, move }: { session: Session; move: Move | Wire["BookedMove"] }) {
  return (
    <p>
      <span>
        <SideMark view={session.view} side={session.card(move.unit)?.side ?? ""} /> {move.name}
      </span>{" "}
      <b>{move.text}</b>
    </p>
  );
}

function offerLabel({ stage, wait, offers }: Move, label: string) {
  if (stage === "fault") return "Allow anyway";
  if (offers.length > 1 || wait === "dice" || wait === "charge") return label;
  return stage === "moving" ? "That is its move" : "Confirm the move";
}

function Unbooked({ session, move }: { session: Session; move: Move }) {
  const { unit, stage } = move;
  const book = (key: string) => {
    const body = { revision: session.view.revision, unit, key, allow: stage === "fault" };
    return session.change(api.POST("/api/games/{game}/book", { params: session.params, body }));
  };
  return (
    <div class={`table-move ${stage}`} role={stage === "fault" ? "alert" : undefined}>
      <Heading session={session} move={move} />
      {move.detail && <small>{move.detail}</small>}
      <div class="actions">
        {move.offers.map(({ key, label }, index) => (
          <Button kind={stage === "waiting" && !index ? "primary" : "plain"} onClick={() => book(key)}>
            {offerLabel(move, label)}
          </Button>
        ))}
      </div>
    </div>
  );
}

/** Until somebody has moved, nothing else says that it takes no tap. */
function isFirstMove({ view, venue, umpire }: Session) {
  const { settings, summary, seat, turn, waiting, moves, log, strays } = view;
  const acting = (umpire || summary.to_act.includes(seat)) && summary.units.some((card) => card.ready);
  const begun = moves.length > 0 || log.some((line) => line.topic === "move") || strays.length > 0;
  return settings.follow_moves && turn === 1 && acting && !begun && !waiting && !venue.hint;
}

/** The moves that are being made on the table, and the one that was just booked. */
export function Moves({ session }: { session: Session }) {
  const { moves, booked, revision } = session.view;
  const takeBack = async () => {
    const reply = api.POST("/api/games/{game}/undo", { params: session.params, body: { revision } });
    if (await session.change(reply)) toast(`Taken back: ${booked?.name}`);
  };
  return (
    <section class="table-moves" aria-label="Moves">
      {isFirstMove(session) && (
        <small>
          {session.view.has_picture
            ? "To move a unit, just move its miniatures. It takes no tap."
            : "To move a unit, just drag it."}
        </small>
      )}
      {moves.map((move) => (
        <Unbooked key={move.unit} session={session} move={move} />
      ))}
      {booked && moves.every(({ unit }) => unit !== booked.unit) && (
        <div class="table-move booked" role="status">
          <Heading session={session} move={booked} />
          {booked.yours && (
            <Button icon="undo" onClick={takeBack}>
              Take back
            </Button>
          )}
        </div>
      )}
    </section>
  );
}
