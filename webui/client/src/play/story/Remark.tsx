import "./story.css";
import type { Wire } from "../../api";

export const remarkPhoto = (game: string, { id }: Wire["RemarkView"]) =>
  `/api/games/${game}/remarks/${id}/photo`;

export function Remark({ game, remark }: { game: string; remark: Wire["RemarkView"] }) {
  return (
    <figure class="remark">
      {remark.has_photo && <img src={remarkPhoto(game, remark)} alt={`A photo by ${remark.author}`} />}
      <figcaption>
        {remark.text} <small>— {remark.author}</small>
      </figcaption>
    </figure>
  );
}
