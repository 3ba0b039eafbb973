// Starts the console, and shows the page that the address names.

import { aliasesPage } from './aliases/page.js';
import { errorsPage } from './errors/page.js';
import { startMonitor } from './pipeline/monitor.js';
import { pipelinePage } from './pipeline/page.js';
import { sqlPage } from './sql/page.js';
import { h, slot } from './ui/dom.js';
import { header, outageBanner } from './ui/header.js';
import { onRoute } from './ui/routes.js';

const PAGES = { pipeline: pipelinePage, sql: sqlPage, errors: errorsPage, aliases: aliasesPage };

const lifetime = new AbortController().signal;
const main = h('main');
const show = slot(main, lifetime);
document.body.append(header(lifetime), outageBanner(lifetime), main);
onRoute(route => show(route.page, PAGES[route.page]), lifetime);
startMonitor(lifetime);
