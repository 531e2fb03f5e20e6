import "./prepare.css";
import "./pictures.css";
import { Route } from "preact-iso/router";
import { Home } from "./Home";
import { Measure } from "./Measure";
import { NewGame } from "./NewGame";
import { PhotoPage } from "./Photos";
import { Planner } from "./Planner";
import { SetUp } from "./SetUp";
import { Sheets } from "./Sheets";

export const prepareRoutes = [
  <Route path="/" component={Home} />,
  <Route path="/new" component={NewGame} />,
  <Route path="/measure" component={Measure} />,
  <Route path="/planner" component={Planner} />,
  <Route path="/sheets" component={Sheets} />,
  <Route path="/set-up/:step?" component={SetUp} />,
  <Route path="/game/:id/change/:step?" component={SetUp} />,
  <Route path="/photo" component={PhotoPage} />,
];
