const ring = (x: number, y: number, r: number) =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const PATHS = {
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  microphone: "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21",
  remark: "M4 5h16v11H10l-4 4v-4H4zM12 7.5v6M9 10.5h6",
  close: "M6 6l12 12M18 6L6 18",
  check: "M5 12.5l4.5 4.5L19 7",
  erase: "M9 5h12v14H9l-6-7zM12 9.5l5 5M17 9.5l-5 5",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  menu: "M4 6h16M4 12h16M4 18h16",
  home: "M4 11l8-7 8 7v9h-5v-6H9v6H4z",
  undo: "M8 4L3 9l5 5M3 9h11a5.5 5.5 0 0 1 0 11h-3",
  redo: "M16 4l5 5-5 5M21 9H10a5.5 5.5 0 0 0 0 11h3",
  left: "M4 4v5h5M4.5 9A8 8 0 1 1 4.5 15",
  right: "M20 4v5h-5M19.5 9A8 8 0 1 0 19.5 15",
  ruler: "M2 16L16 2l6 6L8 22zM6 12l2.5 2.5M9.5 8.5l2 2M13 5l2.5 2.5",
  move: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  path: `${ring(5, 19, 2)}${ring(19, 5, 2)}M7 19h8a3.5 3.5 0 0 0 0-7H9a3.5 3.5 0 0 1 0-7h8`,
  target: `${ring(12, 12, 7)}M12 2v6M12 16v6M2 12h6M16 12h6`,
  dice: "M6 4h12a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2M8.5 8.5h.01M15.5 8.5h.01M12 12h.01M8.5 15.5h.01M15.5 15.5h.01",
  card: "M6 3h12v18H6zM12 8l3 4-3 4-3-4z",
  camera: `M3 8h4l2-3h6l2 3h4v12H3z${ring(12, 13.5, 3.5)}`,
  phone: "M7 2.5h10v19H7zM11 18h2",
  speaker: "M3 9h4l5-4v14l-5-4H3zM15.5 9a4.5 4.5 0 0 1 0 6M18.5 6a8.5 8.5 0 0 1 0 12",
  silent: "M3 9h4l5-4v14l-5-4H3zM16 9.5l5 5M21 9.5l-5 5",
  tv: "M3 5h18v12H3zM8 21h8",
  film: "M3 5h18v14H3zM7 5v14M17 5v14M3 12h4M17 12h4",
  play: "M7 4l13 8-13 8z",
  pause: "M8 5v14M16 5v14",
  record: `${ring(12, 12, 8)}${ring(12, 12, 2.5)}`,
  map: "M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14",
  flag: "M5 21V4h14l-3 4.5 3 4.5H5",
  book: "M12 6C10 4.5 6 4 3 5v14c3-1 7-.5 9 1 2-1.5 6-2 9-1V5c-3-1-7-.5-9 1v14",
  print: "M7 9V3h10v6M7 17H3V9h18v8h-4M7 14h10v7H7z",
  download: "M12 4v11M7 11l5 5 5-5M4 20h16",
  upload: "M12 16V5M7 9l5-5 5 5M4 20h16",
  edit: "M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  settings: `M4 7h8M18 7h2M4 17h2M12 17h8${ring(15, 7, 2.5)}${ring(9, 17, 2.5)}`,
  eye: `M2 12c5-9 15-9 20 0-5 9-15 9-20 0${ring(12, 12, 3)}`,
  star: "M12 3l2.8 6 6.2.7-4.6 4.4 1.2 6.4-5.6-3.2-5.6 3.2 1.2-6.4L3 9.7 9.2 9z",
  pin: `M12 21l-5.5-8a6.6 6.6 0 1 1 11 0z${ring(12, 9.5, 2)}`,
  clock: `${ring(12, 12, 9)}M12 7v5l3 2`,
  warning: "M12 3l10 18H2zM12 10v5M12 18h.01",
  info: `${ring(12, 12, 9)}M12 11v6M12 7.5h.01`,
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
