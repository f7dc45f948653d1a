import { createRoot } from "react-dom/client";
import { startState } from "../state/start.ts";
import "../ui/tokens.css";
import "../ui/base.css";
import { openMaterialInAddress, startLearn } from "../learn/start.ts";
import { startProjects } from "../projects/start.ts";
import { App } from "./app.tsx";
import { holdSearchKey } from "./early-search.ts";

holdSearchKey();
startState();
createRoot(document.getElementById("root")!).render(<App />);
startLearn();
void startProjects(openMaterialInAddress);
