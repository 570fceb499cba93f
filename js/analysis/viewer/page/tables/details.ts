import type { PageData } from "../../page-data.js";
import { describeChange } from "../model/changes.js";
import type { Frame } from "../model/names.js";
import { differs, type Scene, type Update } from "../model/scene.js";
import type { View } from "../model/view.js";
import { byId } from "../parts/dom.js";
import { CALLEES, CALLERS } from "./listings.js";
import { Ranking } from "./ranking.js";
import { SourcePane } from "./source.js";

/** The panel of the chosen function. */
export class Details {
  readonly #neighbours;
  readonly #source: SourcePane;
  #scene: Scene | undefined;

  constructor(sources: PageData["sources"], update: Update) {
    const updateAndKeepFocus: Update = (change) => {
      update(change);
      // The button that had the focus is gone.
      byId("selected-name").focus({ preventScroll: true });
    };
    this.#neighbours = [
      new Ranking(byId("callers"), CALLERS, updateAndKeepFocus),
      new Ranking(byId("callees"), CALLEES, updateAndKeepFocus),
    ];
    this.#source = new SourcePane(sources);
  }

  show(scene: Scene): void {
    const { view, choice, changes } = scene;
    byId("details").hidden = choice === undefined;
    if (
      choice === undefined ||
      !differs(this.#scene, scene, "view", "choice", "changes", "isDraft")
    ) {
      return;
    }
    this.#scene = scene;
    const change = changes?.of(choice.frame);
    byId("selected-name").textContent = choice.frame.name;
    byId("selected-amounts").textContent =
      changes && change ? describeChange(change, changes.by) : describeAmounts(choice.frame, view);
    this.#neighbours.forEach((ranking) => ranking.show(scene, true));
    this.#source.show(choice, view);
  }
}

function describeAmounts(frame: Frame, view: View): string {
  const row = view.functions.find((candidate) => candidate.frame === frame);
  // A type has boxes, but no row among the functions.
  const total = row?.total ?? view.totalOf([frame]);
  const self = row === undefined ? "" : `, self ${view.amountAndShare(row.self)}`;
  return `Total ${view.amountAndShare(total)}${self}`;
}
