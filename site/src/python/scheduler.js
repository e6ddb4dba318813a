/**
 * Runs Python's requests inside a worker, a short slice at a time, the most urgent first.
 *
 * @typedef {object} Request
 * @property {number} id
 * @property {string} channel
 * @property {string} name
 * @property {string} args
 * @property {number} priority
 * @property {number} [afterDraft] Its priority once it has sent something to show.
 *
 * @typedef {Request & { slices?: any, waiting?: boolean }} Pending
 * @typedef {{ pyodide: any, loadPack: (name: string) => Promise<void> }} Runtime
 */

export class Scheduler {
  /** @type {Map<string, Pending>} One request a channel, in the order of their turns. */
  #requests = new Map();
  #post;
  /** @type {{ begin: any, loadPack: Runtime["loadPack"] } | null} */
  #python = null;
  // A message to itself lets newer requests in between slices, without a timer's delay.
  #turns = new MessageChannel();
  #turnDue = false;
  #announces = false;

  /** @param {(message: object, transfer?: Transferable[]) => void} post */
  constructor(post) {
    this.#post = post;
    this.#turns.port1.onmessage = () => this.#takeTurn();
  }

  /**
   * @param {Runtime} runtime
   * @param {boolean} announces Whether to say whose turn it is, so that a hang can be blamed.
   */
  start({ pyodide, loadPack }, announces) {
    this.#announces = announces;
    this.#python = { begin: pyodide.pyimport("thalweg.page.entry").begin, loadPack };
    this.#wake();
  }

  /** @param {Request} request It supersedes the request on its channel. */
  add(request) {
    this.cancel(request.channel);
    this.#requests.set(request.channel, request);
    this.#wake();
  }

  /** @param {string} channel */
  cancel(channel) {
    this.#requests.get(channel)?.slices?.destroy();
    this.#requests.delete(channel);
  }

  #wake() {
    if (this.#turnDue) return;
    this.#turnDue = true;
    this.#turns.port2.postMessage(null);
  }

  #takeTurn() {
    this.#turnDue = false;
    const requests = [...this.#requests.values()];
    // Any request may rely on a briefing, whose id is 0, so none overtakes one that waits for a pack.
    if (requests.some(({ id, waiting }) => id === 0 && waiting)) return;
    const runnable = requests.filter((request) => !request.waiting);
    if (!this.#python || !runnable.length) return;
    // A request that has not begun goes before its equals, so every view gets a draft soon.
    const urgency = (/** @type {Pending} */ request) =>
      request.priority + (request.slices ? 0 : 0.5);
    const request = runnable.reduce((best, other) =>
      urgency(other) > urgency(best) ? other : best,
    );
    this.#requests.delete(request.channel);
    this.#requests.set(request.channel, request);
    if (this.#announces) this.#post({ type: "turn", id: request.id });
    try {
      this.#runSlice(request, this.#python);
    } catch (error) {
      if (/** @type {any} */ (error)?.pyodide_fatal_error || this.#announces) throw error;
      console.error(error);
      this.#fail(request, "Thalweg met a fault of its own here. Try another setting, or reload.");
    }
    this.#wake();
  }

  /**
   * @param {Pending} request
   * @param {{ begin: any, loadPack: Runtime["loadPack"] }} python
   */
  #runSlice(request, { begin, loadPack }) {
    request.slices ??= begin(request.name, request.args);
    const item = request.slices.next().value;
    /** @type {[string, Uint8Array<ArrayBuffer>[]]} */
    const [text, arrays] = item.toJs({ create_pyproxies: false });
    item.destroy();

    const message = JSON.parse(text);
    if (message.draft) request.priority = request.afterDraft ?? request.priority;
    if (message.need) {
      request.waiting = true;
      loadPack(message.need).then(
        () => {
          request.waiting = false;
          this.#wake();
        },
        (error) => this.#fail(request, error.message, true),
      );
    }
    const buffers = arrays.map((array) => array.buffer);
    this.#post({ type: "reply", id: request.id, text, buffers }, buffers);
    if (message.final || message.error) this.cancel(request.channel);
  }

  /**
   * @param {Pending} request
   * @param {string} message
   */
  #fail(request, message, fileIsMissing = false) {
    if (this.#requests.get(request.channel) !== request) return;
    this.cancel(request.channel);
    const text = JSON.stringify({ error: { message } });
    this.#post(
      fileIsMissing
        ? { type: "failed", message }
        : { type: "reply", id: request.id, text, buffers: [] },
    );
  }
}
