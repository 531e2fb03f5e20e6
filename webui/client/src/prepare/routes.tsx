import type { VNode } from "preact";

export const prepareRoutes: VNode[] = [];
