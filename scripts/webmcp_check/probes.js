/** One set of probes for a `modelContext`, native or not. It gives what each probe returned, or the error's name. */
async () => {
  const context = document.modelContext;
  const cleanUp = new AbortController();
  let count = 0;

  const definition = (fields) => ({ name: `probe_${count++}`, description: "d", execute: (got) => ({ got }), ...fields });
  const find = async (name) => (await context.getTools()).find((tool) => tool.name === name);
  const register = (fields, signal = cleanUp.signal) => context.registerTool(definition(fields), { signal });
  async function handle(fields, signal) {
    const tool = definition(fields);
    await register(tool, signal);
    return find(tool.name);
  }
  async function listed(fields) {
    const { name: _, window: owner, origin, ...rest } = await handle(fields);
    return [owner === window, origin === location.origin, rest];
  }
  const run = async (fields, ...call) => context.executeTool(await handle(fields), ...call);
  async function unregistered() {
    const registration = new AbortController();
    const stale = await handle({}, registration.signal);
    registration.abort();
    return stale;
  }

  const probes = {
    "registering gives nothing": () => register(),
    "a duplicate name": async () => register({ name: (await handle()).name }),
    "an empty name": () => register({ name: "" }),
    "a name with a space": () => register({ name: "probe x" }),
    "a name of 129 letters": () => register({ name: "p".repeat(129) }),
    "an empty description": () => register({ description: "" }),
    "no description": () => register({ description: undefined }),
    "no execute": () => register({ execute: undefined }),
    "a schema that is no object": () => register({ inputSchema: 5 }),
    "a registration that is already aborted": () => register({}, AbortSignal.abort()),
    "a bare tool's listing": () => listed(),
    "a full tool's listing": () =>
      listed({ title: "T", inputSchema: { type: "object" }, annotations: { readOnlyHint: true, other: true } }),
    "the list's order": async () => {
      for (const name of ["probe_z", "probe_B", "probe_a"]) await register({ name });
      return (await context.getTools()).map(({ name }) => name).filter((name) => /^probe_\D/.test(name));
    },
    "input passes through JSON": () => run({ execute: ({ day }) => typeof day }, { day: new Date(0) }),
    "input is not validated": () => run({ inputSchema: { type: "object", required: ["a"] } }, { b: 1 }),
    "no input": () => run(),
    "an array as input": () => run({}, [1]),
    "a string as input": () => run({}, "{}"),
    "null as input": () => run({}, null),
    "a name instead of a handle": async () => context.executeTool((await handle()).name, {}),
    "a copy of a handle": async () => context.executeTool({ ...(await handle()) }, {}),
    "a string as result": () => run({ execute: () => "plain" }),
    "an empty result": () => run({ execute: () => "" }),
    "no result": () => run({ execute: () => {} }),
    "a number as result": () => run({ execute: async () => 5 }),
    "a tool that throws": () => run({ execute: () => Promise.reject(new RangeError("lost")) }),
    "aborting unregisters": async () => find((await unregistered()).name),
    "a stale handle": async () => context.executeTool(await unregistered(), {}),
    "a stale handle whose name is back": async () => {
      const stale = await unregistered();
      await register({ name: stale.name, execute: () => "the new one" });
      return context.executeTool(stale, {});
    },
    "a call outlives its tool": async () => {
      const registration = new AbortController();
      async function execute() {
        registration.abort();
        await context.getTools();
        return "still answered";
      }
      return context.executeTool(await handle({ execute }, registration.signal), {});
    },
    "a call that is already aborted": () => run({}, {}, { signal: AbortSignal.abort() }),
    "aborting a call reaches the tool": async () => {
      const call = new AbortController();
      const heard = Promise.withResolvers();
      function execute(_, { signal }) {
        signal.addEventListener("abort", () => heard.resolve(signal.reason.name));
        call.abort("why");
        return heard.promise;
      }
      return [await run({ execute }, {}, { signal: call.signal }).catch(String), await heard.promise];
    },
    "one toolchange for each change": async () => {
      const story = [];
      const registration = new AbortController();
      await context.getTools();
      context.ontoolchange = () => story.push("toolchange");
      const registering = register({}, registration.signal);
      story.push("called");
      await registering;
      story.push("registered");
      registration.abort();
      story.push("aborted");
      await context.getTools();
      context.ontoolchange = null;
      return story;
    },
  };

  const outcomes = {};
  for (const [name, probe] of Object.entries(probes)) {
    outcomes[name] = await probe().then(
      (value) => ({ value: value ?? null }),
      (error) => ({ error: error.name }),
    );
  }
  cleanUp.abort();
  return outcomes;
};
