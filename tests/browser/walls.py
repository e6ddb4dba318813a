"""The ways out of the sandbox, all of which must be shut."""

WAYS_OUT = """async (urls) => {
  const event = (target) => new Promise((resolve, reject) =>
    Object.assign(target, {
      onopen: resolve, onmessage: resolve, onsuccess: resolve,
      onerror(error) { error.preventDefault(); target.close?.(); reject(); },
    }));
  const nested = (source) =>
    event(new Worker(`data:text/javascript,${encodeURIComponent(source)}`, { type: "module" }));
  const ways = {
    caches: () => caches.open("marker"),
    database: () => event(indexedDB.open("marker")),
    files: () => navigator.storage.getDirectory(),
  };
  for (const url of urls) Object.assign(ways, {
    [`fetch ${url}`]: () => fetch(url, { mode: "no-cors" }),
    [`import ${url}`]: () => import(url),
    [`socket ${url}`]: () => event(new WebSocket(url.replace("http", "ws"))),
    [`events ${url}`]: () => event(new EventSource(url)),
    [`worker ${url}`]: () => event(new Worker(url, { type: "module" })),
    [`nested import ${url}`]: () => nested(`import "${url}"; postMessage(1)`),
    [`nested fetch ${url}`]: async () => {
      const source =
        `fetch("${url}", { mode: "no-cors" }).then(() => 1, () => 0).then(postMessage)`;
      if (!(await nested(source)).data) throw 0;
    },
  });
  const open = [];
  for (const [name, way] of Object.entries(ways)) {
    try { await way(); open.push(name); } catch {}
  }
  return open;
}"""


def reaches_nothing(worker, page, site_url, bystander):
    other, asked = bystander
    # The page's own script would load, and the bystander answers, were they within reach.
    own = site_url + page.evaluate("JSON.parse(manifest.textContent).worker")
    assert page.request.get(other + "control").ok
    assert worker.evaluate("[origin, typeof pyodide]") == ["null", "object"]
    assert worker.evaluate(WAYS_OUT, [own, other + "marker"]) == []
    assert asked == ["/control"]
    assert page.evaluate(
        "async () => [await caches.has('marker'), await indexedDB.databases()]"
    ) == [False, []]
