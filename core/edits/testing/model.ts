// What each intent must do to a Dag, in either language. It shares no code with the planner or its proof.

/** `was` is a node's id before the edit. An input with neither `from` nor `value` is `open`. */
export function modelOf(dag) {
  return structuredClone({
    id: dag.id,
    was: dag.id,
    language: dag.language,
    options: { ...dag.options, every: dag.every, assets: dag.assets, params: dag.params },
    taskDefaults: dag.taskDefaults,
    groups: dag.groups.map(({ id, name, parent, prefixGroupId }) => ({
      id,
      was: id,
      name,
      parent,
      isBare: !prefixGroupId,
    })),
    tasks: dag.tasks.map(({ id, name, group, kind, options, operator, branching, inputs }) => ({
      id,
      was: id,
      name,
      parent: group,
      kind,
      options,
      // An argument that is an input too counts as the input.
      operator: operator && {
        ...operator,
        arguments: Object.fromEntries(
          Object.entries(operator.arguments).filter(
            ([key]) => dag.language !== "python" || !inputs.some(({ name }) => name === key),
          ),
        ),
      },
      picksById: branching?.by === "case" || branching?.by === "task-ids",
    })),
    inputs: dag.tasks.flatMap(({ id, inputs }) =>
      inputs.map(({ kind, ...input }) => ({ ...input, to: id, was: input.name, open: kind === "unwired" })),
    ),
    links: dag.declaredEdges
      .filter(({ kind }) => kind !== "data")
      .map(({ from, to, side, label }) => ({ from, to, side, label })),
    spans: dag.edges.flatMap(({ from, to, label, sources }) =>
      sources.map((at) => ({ from, to, label, of: [dag.declaredEdges[at].from, dag.declaredEdges[at].to] })),
    ),
  });
}

export const nodesOf = (model) => [...model.tasks, ...model.groups];
export const nodeOf = (model, id) => nodesOf(model).find((node) => node.id === id);
const isLink = (edge) => (link) => link.from === edge.from && link.to === edge.to;
const inputOf = (model, task, name) => model.inputs.find((each) => each.to === task && each.name === name);
const idIn = (model, parent, name) => (parent && !nodeOf(model, parent).isBare ? `${parent}.${name}` : name);

function place(model, id, change) {
  const node = Object.assign(nodeOf(model, id), change);
  node.id = idIn(model, node.parent, node.name);
  for (const edge of [...model.links, ...model.inputs, ...model.spans])
    for (const end of ["from", "to"]) if (edge[end] === id) edge[end] = node.id;
  for (const child of nodesOf(model)) if (child.parent === id) place(model, child.id, { parent: node.id });
}

function wire(model, to, name, source) {
  const old = inputOf(model, to, name);
  model.inputs = [...model.inputs.filter((each) => each !== old), { to, name, was: old?.was, ...source }];
}

function draw(model, { from, to, input, side, label }) {
  if (input !== undefined) wire(model, to, input, { from });
  else if (side || !model.links.some(isLink({ from, to }))) model.links.push({ from, to, side, label });
}

function setLabel(model, { from, to, label }) {
  const order = model.links.find((link) => isLink({ from, to })(link) && !link.side);
  const isOverAnother = [...model.inputs, ...model.links].some(
    (edge) => edge !== order && isLink({ from, to })(edge),
  );
  if (label === null && order?.label && isOverAnother) model.links.splice(model.links.indexOf(order), 1);
  else if (order) order.label = label ?? undefined;
  else if (label !== null) model.links.push({ from, to, label });
}

/** A group edge's label covers all that it spans, so for one of those to differ, each is drawn by itself. */
function relabel(model, edge) {
  const linkOf = ({ of: [from, to] }) => model.links.find(isLink({ from, to }));
  const spans = model.spans.filter(isLink(edge));
  const wider = spans.map(linkOf).filter((link) => link && !isLink(edge)(link));
  if (wider.some(({ label }) => label)) {
    if (spans.some(({ label }) => label === edge.label)) return;
    const freed = model.spans.filter((span) => wider.includes(linkOf(span)));
    model.links = model.links.filter((link) => !wider.includes(link));
    for (const span of freed) draw(model, isLink(edge)(span) ? { ...span, label: undefined } : span);
  }
  setLabel(model, edge);
}

function undraw(model, edge) {
  if (edge.input !== undefined) return wire(model, edge.to, edge.input, { open: true });
  const lostThen = model.links.some((link) => isLink(edge)(link) && link.side === "then");
  model.links = model.links.filter((link) => !isLink(edge)(link));
  const other = lostThen && model.links.find((link) => link.from === edge.from && link.side === "else");
  if (!other) return;
  other.side = "then";
  nodeOf(model, edge.from).isNegated = true;
}

function moveEdge(model, { from, to, input, newFrom = from, newTo = to }) {
  if (newFrom === from && newTo === to) return;
  const moved = { from: newFrom, to: newTo, input };
  if (input !== undefined) return draw(model, moved);
  const links = model.links.filter(isLink({ from, to }));
  const [side, label] = ["side", "label"].map((field) => links.find((link) => link[field])?.[field]);
  model.links = model.links.filter((link) => !links.includes(link));
  draw(model, { ...moved, side });
  if (label) setLabel(model, { ...moved, label });
  const decider = nodeOf(model, from);
  if (decider.picksById && newFrom === from) decider.heirs = { [to]: newTo };
}

function addTask(model, name, parent = null, more = {}) {
  const id = idIn(model, parent, name);
  model.tasks.push({ id, name, parent, kind: "handler", options: {}, ...more });
  return id;
}

/** The innermost group that holds both nodes. */
function groupAround(model, one, other) {
  const above = (id) => (id ? [id, ...above(nodeOf(model, id).parent)] : []);
  const [ones, others] = [one, other].map((id) => above(nodeOf(model, id).parent));
  return ones.find((id) => others.includes(id));
}

function insertTask(model, { id: name, from, to, input }) {
  const id = addTask(model, name, groupAround(model, from, to), { passesOn: input });
  if (input === undefined) moveEdge(model, { from, to, newTo: id });
  else wire(model, id, input, { from, key: inputOf(model, to, input).key });
  draw(model, { from: id, to, input });
}

function removeTask(model, { id, join }) {
  const edges = [...model.links, ...model.inputs.filter(({ from }) => from)];
  const upstream = edges.filter(({ to }) => to === id);
  const downstream = edges.filter(({ from }) => from === id);
  const sources = upstream.filter(({ name }) => name !== undefined);
  for (const { from } of upstream) undraw(model, { from, to: id });
  for (const { to, name } of downstream.filter((edge) => edge.name !== undefined)) {
    const source = join && (sources.length === 1 ? sources[0] : sources.find((each) => each.name === name));
    wire(model, to, name, source ? { from: source.from, key: source.key } : { open: true });
  }
  model.links = model.links.filter(({ from }) => from !== id);
  model.inputs = model.inputs.filter(({ to }) => to !== id);
  model.tasks = model.tasks.filter((task) => task.id !== id);
  for (const { from } of join ? upstream : [])
    for (const { to } of downstream) if (!model.inputs.some(isLink({ from, to }))) draw(model, { from, to });
}

function ungroup(model, { id }) {
  const { parent } = nodeOf(model, id);
  model.links = model.links.filter(({ from, to }) => from !== id && to !== id);
  for (const { from, to, label } of model.spans.filter(({ of }) => of.includes(id))) {
    draw(model, { from, to });
    if (label) setLabel(model, { from, to, label });
  }
  for (const node of nodesOf(model)) if (node.parent === id) place(model, node.id, { parent });
  model.groups = model.groups.filter((group) => group.id !== id);
}

const rename = (model, { id, to }) => place(model, id, { name: to });

const MEANINGS = {
  connect: draw,
  disconnect: undraw,
  "move-edge": moveEdge,
  "to-data-edge"(model, edge) {
    draw(model, edge);
    if (!model.links.find(isLink(edge)).label) undraw(model, { ...edge, input: undefined });
  },
  "to-order-edge"(model, edge) {
    undraw(model, edge);
    draw(model, { ...edge, input: undefined });
  },
  "set-label": relabel,
  "add-task": (model, { id, group, kind = "handler" }) => addTask(model, id, group, { kind }),
  "insert-task": insertTask,
  "duplicate-task"(model, { id, to }) {
    const { parent, kind, options, operator, picksById } = nodeOf(model, id);
    const copy = addTask(model, to, parent, { kind, options, operator, picksById, copies: id });
    for (const edges of [model.inputs, model.links])
      edges.push(
        ...edges.filter((edge) => edge.to === id && !edge.side).map((edge) => ({ ...edge, to: copy })),
      );
  },
  "rename-task": rename,
  "rename-group": rename,
  "remove-task": removeTask,
  "add-input": (model, { task, name, value }) =>
    wire(model, task, name, value === undefined ? { open: true } : { value }),
  "rename-input": (model, { task, name, to }) => Object.assign(inputOf(model, task, name), { name: to }),
  "remove-input"(model, { task, name }) {
    model.inputs.splice(model.inputs.indexOf(inputOf(model, task, name)), 1);
  },
  "set-literal": (model, { task, name, value }) => wire(model, task, name, { value }),
  group(model, { id: name, members }) {
    const parent = members.length > 0 ? nodeOf(model, members[0]).parent : null;
    const id = idIn(model, parent, name);
    model.groups.push({ id, name, parent, isBare: false });
    for (const member of members) place(model, member, { parent: id });
  },
  ungroup,
  "move-to-group": (model, { id, group }) => place(model, id, { parent: group }),
  "set-option"(model, { task, name, value }) {
    const { options, operator } = task ? nodeOf(model, task) : model;
    if (name === "schedule") Object.assign(options, { every: undefined, assets: undefined });
    const inherited = task && model.taskDefaults?.[name];
    (operator && name in operator.arguments ? operator.arguments : options)[name] = value ?? inherited;
  },
  "rename-dag": (model, { to }) => Object.assign(model, { id: to }),
  "new-dag"() {},
  batch(model, { intents }) {
    for (const intent of intents) MEANINGS[intent.op](model, intent);
  },
};

export function modelAfter(dag, intent) {
  const model = modelOf(dag);
  MEANINGS[intent.op](model, intent);
  return model;
}

/** A group counts as a way in to its members, and a way out of them. */
export function hasCycle(model) {
  const port = (id, side) => (model.groups.some((group) => group.id === id) ? `${side} ${id}` : id);
  let edges = [
    ...[...model.links, ...model.inputs]
      .filter(({ from }) => from)
      .map(({ from, to }) => [port(from, "out"), port(to, "in")]),
    ...nodesOf(model)
      .filter(({ parent }) => parent)
      .flatMap(({ id, parent }) => [
        [`in ${parent}`, port(id, "in")],
        [port(id, "out"), `out ${parent}`],
      ]),
  ];
  for (let count = -1; count !== edges.length; ) {
    count = edges.length;
    const entered = new Set(edges.map(([, to]) => to));
    edges = edges.filter(([from]) => entered.has(from));
  }
  return edges.length > 0;
}
