import { render } from "preact";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/form.css";
import "./styles/replays.css";
import { App } from "./app";
import { Models } from "./model/model";
import { MODELS } from "./models/registry";

const root = document.getElementById("app");
if (root) {
  render(
    <Models.Provider value={MODELS}>
      <App />
    </Models.Provider>,
    root,
  );
}
