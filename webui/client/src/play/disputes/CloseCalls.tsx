import { api } from "../../api";
import { Button } from "../../ui";
import { PUBLIC, type Session } from "../session";

/** The close calls on which the camera's reading stood. Either side may challenge one until the next action. */
export function CloseCalls({ session }: { session: Session }) {
  const { challenges, revision, seat } = session.view;
  const challenge = (call: number) =>
    session.change(
      api.POST("/api/games/{game}/challenge", { params: session.params, body: { revision, call } }),
    );
  return (
    <>
      {(seat === PUBLIC ? [] : challenges).map((line) => (
        <section class="close-call row" aria-label="Close call">
          <p class="grow">{line.text}</p>
          <Button icon="flag" onClick={() => challenge(line.call!)}>
            Challenge
          </Button>
        </section>
      ))}
    </>
  );
}
