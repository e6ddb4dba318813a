import { mountBalls } from "./controls/balls.jsx";
import { mountGoal } from "./controls/goal.jsx";
import { listenForKeys } from "./controls/keys.js";
import { mountProblem } from "./controls/problem.jsx";

import { mountTransport } from "./controls/transport.jsx";
import { mountVerdict } from "./controls/verdict.jsx";
import { mountDecks } from "./decks/mount.jsx";
import { keepOffline } from "./offline/register.js";
import { python } from "./python/ask.js";
import { mountSharing } from "./sharing/mount.js";
import { followAddress } from "./state/address.js";

import { mountLayers } from "./views/layers.jsx";
import { mountLoading } from "./views/loading.js";
import { mountMap } from "./views/map/map.js";
import { mountNotice } from "./views/notice.jsx";
import { mountPanels } from "./views/panels/panels.jsx";
import { mountSectionBar } from "./views/section-bar.js";
import { mountTools } from "./views/tools.js";

python.start();
followAddress();

mountLoading();
mountNotice();
mountProblem();
mountPanels();
mountTransport();
mountBalls();
mountGoal();
mountMap();
mountLayers();
mountTools();
mountVerdict();
mountSharing();
mountDecks();
mountSectionBar();
keepOffline();
listenForKeys();
