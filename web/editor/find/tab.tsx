import { TextSearch } from "lucide-react";
import { FindPanel } from "./find-panel.tsx";
import { FIND_TAB } from "./query.ts";

/** It loads with the frame: until its field has the focus, what is typed would go to the code or the canvas. */
export const findTab = { id: FIND_TAB, title: "Find", icon: TextSearch, view: FindPanel };
