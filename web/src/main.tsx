import { render } from "preact";
import { App } from "./app";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/form.css";
import "./styles/replays.css";

const root = document.getElementById("app");
if (root) render(<App />, root);
