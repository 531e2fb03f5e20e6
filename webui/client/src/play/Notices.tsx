import { length } from "../lengths";
import { Button, Notice } from "../ui";
import { isOutlineOnly } from "./formations/LabelNotices";
import type { ScreenState } from "./screenState";
import { PUBLIC, type Session, type View } from "./session";
import { send } from "./tools/tray";

const LIFTED = 20; // seconds for which a missing stand is taken to be in someone's hand

const words = (text: string) => text.replace(/[.:]/g, "");

const straysIn = ({ view, centimetres }: Session) =>
  view.strays
    .map(({ name, distance }) => `${name} (${distance < 0.5 ? "turned" : length(distance, centimetres)})`)
    .join(", ");

/** Every legal move is then booked by itself, so a stray is a mistake. */
const isFollowed = (view: View) => view.settings.follow_moves && !view.tools?.free && !view.laying_out;

function Accept({ session }: { session: Session }) {
  return session.inCharge && !session.view.waiting ? (
    <Button onClick={() => session.acceptPlaces()}>Accept them as they are</Button>
  ) : null;
}

/** It comes before the shots, which are measured from where the stands really are. */
export function OutOfPlace({ session }: { session: Session }) {
  const strays = isFollowed(session.view) && straysIn(session);
  return strays ? (
    <Notice tone="warn">
      <p>Out of place, with no move booked: {strays}. The outlines show where they belong.</p>
      <Accept session={session} />
    </Notice>
  ) : null;
}

/** Where the table and the books disagree, and what the camera can't see. */
export function Notices({ ui }: { ui: ScreenState }) {
  const { session } = ui;
  const { view, venue } = session;
  const logMoves = view.tools?.free && !view.laying_out && !view.waiting && view.seat !== PUBLIC && (
    <Button onClick={() => send(session, { tool: "moves" })}>Log the moves</Button>
  );
  const unitsWith = (state: string) =>
    view.summary.units.flatMap((card) => {
      const stands = view.stands.filter(
        (stand) =>
          stand.unit === card.id &&
          stand.state === state &&
          stand.movable &&
          !isOutlineOnly(stand) &&
          (!stand.place || stand.age > LIFTED),
      );
      const ids = stands.map((stand) => stand.id).filter((id) => !ui.dragger.asked.includes(id));
      return ids.length ? [{ card, ids }] : [];
    });
  const [unseen, gone] = [unitsWith("unseen"), unitsWith("gone")];
  const told = new Set(session.latest.lines(view).map((line) => words(line.text)));
  const strays = !isFollowed(view) && straysIn(session);
  return (
    <>
      {[...view.warnings, venue.recording?.warning].filter(Boolean).map((warning) => (
        <Notice tone="warn">{warning}</Notice>
      ))}
      {(view.laying_out || strays) && (
        <Notice tone={strays ? "warn" : "plain"}>
          <p>
            {view.laying_out
              ? `Put each stand on its outline, which turns green when it is right.${strays && ` Moved since: ${strays}.`}`
              : view.tools?.free
                ? `Not in the log yet: ${strays}.`
                : `Moved out of turn: ${strays}. Give a unit its move, or put it back on its outline.`}
          </p>
          {logMoves || <Accept session={session} />}
        </Notice>
      )}
      {unseen.length > 0 && (
        <Notice tone="warn">
          <p>
            {view.has_picture
              ? "Not seen yet. Uncover the tags, or place them by hand:"
              : "Still to be placed:"}
          </p>
          <div class="row">
            {unseen.map(({ card, ids }) => (
              <Button icon="move" onClick={() => ui.placeByHand(ids)}>
                {card.name}
              </Button>
            ))}
          </div>
        </Notice>
      )}
      {gone.length > 0 && (
        <Notice tone="warn">
          Stands have been lifted from {gone.map(({ card }) => card.name).join(", ")}. They still count, at
          their last places.
        </Notice>
      )}
      {view.summary.notices
        .filter((notice) => !told.has(words(notice)))
        .map((notice) => (
          <Notice>{notice}</Notice>
        ))}
    </>
  );
}
