// Starts every part of the page.

import { startChart } from "./chart.js";
import { byId, show } from "./dom.js";
import { startHistory } from "./history.js";
import { startLights } from "./lights.js";
import { lost, startLink, state } from "./link.js";
import { startLive } from "./live/view.js";
import { startLookBack } from "./look-back.js";
import { startLanguageChoice } from "./preferences.js";
import { startSettings } from "./settings.js";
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
startLookBack();
startChart();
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
lost.watch((isLost) => show(byId("offline"), isLost));
startLink();
