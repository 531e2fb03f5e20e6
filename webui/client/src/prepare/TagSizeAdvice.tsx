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
  const resize = (size: number, slim_flags: boolean) =>
    edit({ do: "lay-table", layout: { ...layout, tag_size: size, slim_flags } });
  return (
    <Notice>
      <p>The tags are {stated(tag_size)}. Check that your camera will read them before you print.</p>
      <div class="row">
        {above > 0 && (
          <Button pressed={tag_size === above && !layout.slim_flags} onClick={() => resize(above, false)}>
            1080p webcam above: {stated(above)}
          </Button>
        )}
        {beside > 0 && (
          <Button pressed={tag_size === beside && layout.slim_flags} onClick={() => resize(beside, true)}>
            Phone at the side: {stated(beside)} flags
          </Button>
        )}
        <Button href="/planner">Plan the cameras</Button>
      </div>
    </Notice>
  );
}
