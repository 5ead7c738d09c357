// Starts every part of the page.

import { startAsk } from "./ask.js";
import { startChart } from "./chart.js";
import { all, byId, setText, show } from "./dom.js";
import { startHistory } from "./history.js";
import { startLights } from "./lights.js";
import { lost, startLink, state } from "./link.js";
import { startLive } from "./live/view.js";
import { startLookBack } from "./look-back.js";
import { seatName } from "./night/names.js";
import { startRoundSheet } from "./night/round-sheet.js";
import { startScoreboard } from "./night/scoreboard.js";
import { startLanguageChoice } from "./preferences.js";
import { settings, startSettings } from "./settings.js";
import { startAim } from "./setup/aim.js";
import { startDecks } from "./setup/decks.js";
import { startDevices } from "./setup/devices.js";
import { startFocus } from "./setup/focus.js";
import { startLedTest } from "./setup/leds.js";
import { changeRules, startPresets } from "./setup/presets.js";
import { startUpkeep } from "./setup/upkeep.js";
import { rotate, startZones } from "./setup/zones.js";
import { startSheets } from "./sheets.js";
import { startTapGuard } from "./taps.js";
import { startUndo } from "./undo.js";
import { startViews } from "./views.js";

startViews();
startSheets();
startTapGuard();
startLanguageChoice();
startSettings({ "camera.rotate": rotate, "rules.shuffle": (shuffle) => changeRules({ shuffle }) });
startLive();
startUndo();
startLights();
startHistory();
startRoundSheet();
startScoreboard();
startLookBack();
startChart();
startAsk();
startAim();
startFocus();
startZones();
startPresets();
startDecks();
startLedTest();
startDevices();
startUpkeep();

state.watch((now) => {
  if (!now) return;
  show(byId("demo"), now.source === "demo");
  show(byId("practising"), now.practice);
});
settings.watch((current) => {
  for (const option of all("option[data-seat]")) setText(option, seatName(current?.night, Number(option.value)));
});
lost.watch((isLost) => show(byId("offline"), isLost));
startLink();
