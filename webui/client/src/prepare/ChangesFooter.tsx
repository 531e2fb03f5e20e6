import { useLocation } from "preact-iso/router";
import { api, attempt } from "../api";
import { Button, Notice, toast } from "../ui";
import { type Draft, inTurn, stepAddress } from "./draft";
import { hasUnsavedChart } from "./RulesStep";
import { centimetres, worded } from "./units";
import { unsaved } from "./unsaved";

interface Props {
  draft: Draft;
  game: string;
  next?: { key: string; name: string };
}

/** Under the set-up screens of a game that is being played. Nothing reaches the game until it is given. */
export function ChangesFooter({ draft, game, next }: Props) {
  const { route } = useLocation();
  const params = { path: { game } };
  const leave = async (request: () => Parameters<typeof attempt>[0]) => {
    if ((await inTurn(() => attempt(request(), centimetres.value))) !== undefined) route(`/game/${game}`);
  };
  const give = () => {
    if (hasUnsavedChart(draft))
      return toast("A chart has numbers that are not saved. Mend or discard them under Rules.", "bad");
    if (unsaved(draft, "tracing")[0])
      return toast("A piece is only half traced. Finish or cancel it under Terrain.", "bad");
    return leave(() => api.POST("/api/games/{game}/changes", { params }));
  };
  return (
    <>
      {draft.faults[0] && <Notice tone="bad">{worded(draft.faults[0])}</Notice>}
      <footer class="row">
        {draft.changed && (
          <Button
            kind="quiet"
            onClick={() => leave(() => api.DELETE("/api/games/{game}/changes", { params }))}
          >
            Discard changes
          </Button>
        )}
        <span class="grow" />
        {next && <Button href={stepAddress(next.key)}>Next: {next.name}</Button>}
        <Button kind="primary" icon="play" disabled={draft.faults.length > 0} onClick={give}>
          {draft.changed ? "Play on with these" : "Back to the game"}
        </Button>
      </footer>
    </>
  );
}
