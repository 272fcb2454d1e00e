// Starts the replay.
import { byId, pageData } from "../page/dom.js";
import { wireButtons, wirePicture, wireTimeBar } from "./controls.js";
import { Player } from "./player.js";
import { Reel } from "./reel.js";
import { Road } from "./road.js";

/** @typedef {{ track: import("./road.js").TrackData, drivers: string[], reel: import("./reel.js").ReelData }} Data */

async function start() {
  const { track, drivers, reel } = /** @type {Data} */ (pageData());
  const notices = [
    reel.thinned_to_s ? `This long race is thinned to a frame every ${reel.thinned_to_s} s.` : "",
    reel.marks_left_out
      ? `The last ${reel.marks_left_out} marks of the commonest kinds are left out.`
      : "",
  ];
  byId("notice").textContent = notices.join(" ").trim();
  const player = new Player(await Reel.open(reel, new Road(track)), drivers);
  await player.follow(player.followed);
  wireButtons(player);
  wireTimeBar(player);
  wirePicture(player);
}

start().catch((error) => {
  byId("notice").textContent = `This browser cannot play the race: ${error}`;
});
