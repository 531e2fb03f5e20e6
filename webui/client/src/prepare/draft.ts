import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { alsoAsked, api, attempt, type Loaded, type Refusal, unwrap, type Wire } from "../api";
import { computerSides } from "../temperaments";
import { toast } from "../ui";
import { centimetres, worded } from "./units";

export type Draft = Wire["DraftView"];
export type Edit = Wire["EditRequest"]["edit"];
export type Unit = Draft["setup"]["units"][number];
export type Stand = Unit["stands"][number];
export type CameraReport = Wire["CameraReport"];

const current = signal<Draft | null | undefined>(undefined);
let last: Promise<unknown> = Promise.resolve();

/** Which draft a page is about: "measure", a game's id, or else the usual one. */
const draftAt = (path: string) =>
  path === "/measure" ? "measure" : /^\/game\/([^/]+)\/change/.exec(path)?.[1];

/** An address on the server, for the draft in hand. Requests through `api` see to this themselves. */
export const ofDraft = (address: string) =>
  alsoAsked.draft ? `${address}${address.includes("?") ? "&" : "?"}draft=${alsoAsked.draft}` : address;

/** The id of the running game whose set-up is being changed, if one is. */
export const gameInHand = () => (alsoAsked.draft === "measure" ? undefined : alsoAsked.draft);

export const stepAddress = (step: string) =>
  gameInHand() ? `/game/${gameInHand()}/change/${step}` : `/set-up/${step}`;

/** Runs requests one after another, so that a quick second tap builds on the first. */
export function inTurn<T>(request: () => Promise<T>): Promise<T> {
  const result = last.then(request);
  last = result.catch(() => undefined);
  return result;
}

export const refresh = () => inTurn(async () => (current.value = await unwrap(api.GET("/api/draft"))));

/** Sends a request that answers with the draft. Gives undefined once a refusal has been shown. */
export function send(
  request: () => Parameters<typeof unwrap<Draft>>[0],
  show = (refusal: Refusal) => toast(refusal.worded(centimetres.value), "bad"),
): Promise<Draft | undefined> {
  return inTurn(async () => {
    const draft = await unwrap(request()).catch((refusal: Refusal) => void show(refusal));
    if (draft?.note) toast(worded(draft.note));
    // The refusal may have been for a draft that is out of date.
    current.value = draft ?? (await unwrap(api.GET("/api/draft")).catch(() => current.value));
    return draft;
  });
}

const MOST_KEPT_ALIVE = 20_000; // characters; a browser refuses much more

/** The request outlives the page, so that a reload loses nothing that was just typed. */
export const edit = (change: Edit) =>
  send(() =>
    api.PATCH("/api/draft", {
      body: { edit: change, revision: current.value?.revision },
      keepalive: JSON.stringify(change).length < MOST_KEPT_ALIVE,
    }),
  );

/** A plan for cameras is of no use on the drawn map, so it also chooses a live camera there. */
export async function applyPlan(layout: Draft["layout"]) {
  if (current.value?.seen_by === "map" && !(await edit({ do: "describe", seen_by: "cameras" }))) return;
  return edit({ do: "lay-table", layout });
}

/** Starts the draft's game, and gives its address. */
export async function openTable() {
  const game = await inTurn(() =>
    attempt(
      api.POST("/api/draft/start", {
        body: { centimetres: centimetres.value, computer: computerSides(current.value?.id) },
      }),
    ),
  );
  return game && `/game/${game.id}`;
}

export function useDraft(): Loaded<Draft | null> {
  const [state, setState] = useState<{ loaded?: boolean; refusal?: Refusal }>({});
  const reload = () =>
    void refresh().then(
      () => setState({ loaded: true }),
      (refusal: Refusal) => setState({ refusal }),
    );
  useEffect(() => {
    // Whatever the last page is still saving belongs to its own draft.
    const wanted = draftAt(location.pathname);
    void inTurn(async () => (alsoAsked.draft = wanted));
    reload();
  }, []);
  return { data: state.loaded ? current.value : undefined, refusal: state.refusal, reload };
}

/** Asks again and again, resting between one answer and the next question, and while the page is hidden. */
export function usePoll<T>(ask: () => Parameters<typeof unwrap<T>>[0], rest: number, keys: unknown[]) {
  const [state, setState] = useState<{ data?: T; refusal?: Refusal }>({});
  useEffect(() => {
    let wanted = true;
    let timer = 0;
    const poll = async () => {
      if (!document.hidden) {
        await unwrap(ask()).then(
          (data) => wanted && setState({ data }),
          (refusal: Refusal) => wanted && setState((old) => ({ ...old, refusal })),
        );
      }
      if (wanted) timer = setTimeout(poll, rest);
    };
    void poll();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, keys);
  return state;
}

/** What the cameras see of the draft's table. It also notices changes made on another screen. */
export function useCameraReport(draft: Draft, rest = draft.seen_by === "map" ? 5000 : 800) {
  const { data, refusal } = usePoll(() => api.GET("/api/draft/sight"), rest, [draft.revision]);
  useEffect(() => {
    if (data && data.revision > draft.revision) refresh().catch(() => undefined);
  }, [data?.revision]);
  return { report: data, refusal };
}

export const unitLabel = (unit: Unit) => unit.name || unit.id;
export const sideName = (draft: Draft, side: string) => draft.vocabulary.sides[side] ?? side;
export const isTagged = (draft: Draft, stand: Stand) =>
  stand.tags.length > 0 && !draft.unbound.includes(stand.id);
