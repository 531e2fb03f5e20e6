import type { VNode } from "preact";
import { Route } from "preact-iso/router";
import { Game } from "./Game";
import { Join } from "./Join";
import { Replay } from "./Replay";
import { Obs, Tv } from "./Tv";

export const playRoutes: VNode[] = [
  <Route path="/game/:id" component={Game} />,
  <Route path="/game/:id/tv" component={Tv} />,
  <Route path="/game/:id/obs" component={Obs} />,
  <Route path="/game/:id/replay" component={Replay} />,
  <Route path="/join" component={Join} />,
];
