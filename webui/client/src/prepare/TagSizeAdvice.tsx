import { api, useLoad } from "../api";
import { Button, Notice } from "../ui";
import { type Draft, edit } from "./draft";
import { USUAL_ROOM } from "./Planner";
import { stated } from "./units";

type Pixels = [number, number];
const WEBCAM = { name: "", pixels: [1920, 1080] as Pixels, field_of_view: 90 };
const PHONE = { name: "", pixels: [3840, 2160] as Pixels, field_of_view: 75 };

/** Given before printing, since a camera is first tried when the labels are cut out and in the hall. */
export function TagSizeAdvice({ draft: { layout } }: { draft: Draft }) {
  const { table, tag_size } = layout;
  const useSmallest = (camera: typeof WEBCAM, side_height: number | null) => {
    const body = { ...USUAL_ROOM, table, camera, side_height };
    const plan = useLoad(() => api.POST("/api/planner", { body }), [JSON.stringify(table)]).data;
    return plan && plan.cameras.length <= layout.cameras ? plan.tag_size : 0;
  };
  const [above, beside] = [useSmallest(WEBCAM, null), useSmallest(PHONE, USUAL_ROOM.side_height)];
  const resize = (size: number) => edit({ do: "lay-table", layout: { ...layout, tag_size: size } });
  return (
    <Notice>
      <p>The tags are {stated(tag_size)}. Check that your camera will read them before you print.</p>
      <div class="row">
        {above > 0 && (
          <Button pressed={tag_size === above} onClick={() => resize(above)}>
            1080p webcam above: {stated(above)}
          </Button>
        )}
        {beside > 0 && (
          <Button
            pressed={tag_size === beside}
            onClick={async () => (await resize(beside)) && edit({ do: "raise-labels", raised: true })}
          >
            Phone at the side: {stated(beside)} flags
          </Button>
        )}
        <Button href="/planner">Plan the cameras</Button>
      </div>
    </Notice>
  );
}
