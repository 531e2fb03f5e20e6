import { useState } from "preact/hooks";
import type { Wire } from "../api";
import { pathOf } from "../table/geometry";
import { Fold } from "./inputs";
import { stated } from "./units";

const SCALE_KEY = "vedette.pixels-per-inch";
const CSS_INCH = 96; // pixels. A browser can't tell how large they really are.
const BANK_CARD = 2.125; // inches along its short side, which fits a phone
const MARGIN = 0.15;
const FONT = 16; // browsers round and enlarge tiny fonts, so text is set at this size and scaled

/** A holder on its base, seen from above. */
export function HolderPreview({ preview }: { preview: Wire["HolderPreview"] }) {
  const [scale, setScale] = useState(Number(localStorage.getItem(SCALE_KEY)) || CSS_INCH);
  const corners = [...preview.base, ...preview.card];
  const [xs, ys] = [corners.map(([x]) => x), corners.map(([, y]) => y)];
  const [left, top] = [Math.min(...xs) - MARGIN, Math.max(...ys) + MARGIN];
  const [width, height] = [Math.max(...xs) + MARGIN - left, top - Math.min(...ys) + MARGIN];
  const base = <path class="base" d={pathOf([preview.base], true)} />;
  return (
    <>
      <div class="holder-preview">
        <svg
          role="img"
          aria-label={`${preview.unit}: its holder on its base`}
          width={width * scale}
          height={height * scale}
          viewBox={`${left} ${-top} ${width} ${height}`}
        >
          <g transform="scale(1 -1)">
            {preview.height > 0 && base}
            <path fill={preview.colour} d={pathOf([preview.card], true)} />
            {preview.words.map(({ text, at, size }) => (
              <text
                font-size={FONT}
                transform={`translate(${at.join(" ")}) scale(${size / FONT} ${-size / FONT})`}
              >
                {text}
              </text>
            ))}
            {preview.height === 0 && base}
            <path fill="#000" d={pathOf(preview.black, true)} />
          </g>
        </svg>
      </div>
      {preview.height > 0 && <small>The tag is {stated(preview.height)} above the table.</small>}
      <Fold title="Match this screen to a bank card">
        <small>Slide until the bar is as long as the card's short side.</small>
        <div class="holder-preview">
          <div class="card-side" style={{ width: `${BANK_CARD * scale}px` }} />
        </div>
        <input
          type="range"
          aria-label="Size on this screen"
          min={50}
          max={200}
          value={scale}
          onInput={({ currentTarget: { value } }) => (
            localStorage.setItem(SCALE_KEY, value),
            setScale(+value)
          )}
        />
      </Fold>
    </>
  );
}
