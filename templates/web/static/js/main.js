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
import { startPresets } from "./setup/presets.js";
import { startUpkeep } from "./setup/upkeep.js";
import { rotationChanges, startZones } from "./setup/zones.js";
import { startSheets } from "./sheets.js";
import { startViews } from "./views.js";

startViews();
startSheets();
startLanguageChoice();
startSettings({ "camera.rotate": rotationChanges });
startLive();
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
