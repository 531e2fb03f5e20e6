import type { VNode } from "preact";

export const playRoutes: VNode[] = [];
