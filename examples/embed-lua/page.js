import { attach } from "samplepoint";
import createGame from "./game.mjs";

const game = await createGame();

/** @returns {void} */
function playFrame() {
  if (game._game_step()) {
    requestAnimationFrame(playFrame);
  }
}

/** @returns {Promise<void>} */
async function record() {
  await attach(game).collectCpuSamples({ durationSeconds: 2 });
}

/**
 * @param {string} text
 * @returns {void}
 */
function showStatus(text) {
  document.querySelector("#status").textContent = text;
}

document.querySelector("#record").addEventListener("click", () => {
  showStatus("Recording");
  record().then(
    () => showStatus("Downloaded"),
    (error) => showStatus(error.message),
  );
});

if (game._game_start()) {
  showStatus("Playing");
  playFrame();
}
