// Lays out openapi.json: each route with its options and examples, and then each shape.
import { element } from "./dom.js";
import { request } from "./requests.js";

const main = document.querySelector("main");
const JSON_TYPE = "application/json";
const nameOf = (schema) => schema.$ref.split("/").pop();
const joined = (lists, word) => lists.flatMap((list, index) => (index ? [word, ...list] : list));

// Descriptions have `code` in backticks.
function prose(text = "") {
  return text.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

function kind(schema) {
  if (schema.$ref) return [element("a", { href: `#${nameOf(schema)}` }, nameOf(schema))];
  if (schema.anyOf) return joined(schema.anyOf.map(kind), " or ");
  if (schema.prefixItems) return ["[", ...joined(schema.prefixItems.map(kind), ", "), "]"];
  if (schema.items?.anyOf) return ["list of (", ...kind(schema.items), ")"];
  if (schema.items) return ["list of ", ...kind(schema.items)];
  if ("const" in schema) return [JSON.stringify(schema.const)];
  if (schema.enum) return [schema.enum.map((value) => JSON.stringify(value)).join(", ")];
  return [(schema.type ?? "anything") + ("maximum" in schema ? ` from ${schema.minimum} to ${schema.maximum}` : "")];
}

// What is said of a field that must be there, and of one that need not. FastAPI omits a null default.
const SENT = (required, schema) => (required ? "required" : `default ${JSON.stringify(schema.default ?? null)}`);
const RECEIVED = (required) => (required ? "" : "may be absent");

function field(name, schema, required, presence) {
  const need = presence(required, schema);
  const count = schema.minItems < schema.maxItems ? `, ${schema.minItems} to ${schema.maxItems} of them` : "";
  const facts = element("span", { className: "hint" }, ...kind(schema), count, need && `; ${need}`);
  return [element("dt", {}, element("code", {}, name), " ", facts), element("dd", {}, ...prose(schema.description))];
}

function fields({ properties, required = [], description }, presence) {
  const terms = Object.entries(properties).flatMap(([name, schema]) => field(name, schema, required.includes(name), presence));
  return [element("p", {}, ...prose(description)), element("dl", {}, ...terms)];
}

// What fits on a line stays on one.
function pretty(value, indent = "") {
  const flat = JSON.stringify(value, null, 1).replace(/([[{])\n */g, "$1").replace(/\n *([\]}])/g, "$1").replace(/\n */g, " ");
  if (flat.length < 64 || typeof value !== "object") return flat;
  const [inner, list] = [`${indent}  `, Array.isArray(value)];
  const lines = Object.entries(value).map(([key, item]) => `${inner}${list ? "" : `"${key}": `}${pretty(item, inner)}`);
  return `${list ? "[" : "{"}\n${lines.join(",\n")}\n${indent}${list ? "]" : "}"}`;
}

function curl(path, body) {
  const command = `curl ${new URL(`.${path}`, location.href)}`;
  return body ? `${command} \\\n  -H 'Content-Type: ${JSON_TYPE}' \\\n  -d '${JSON.stringify(body)}'` : command;
}

function routeSection({ title, path, route }, schemas) {
  const body = route.requestBody && schemas[nameOf(route.requestBody.content[JSON_TYPE].schema)];
  const reply = schemas[nameOf(route.responses[200].content[JSON_TYPE].schema)];
  const query = (route.parameters ?? []).flatMap((p) => field(p.name, p.schema, p.required, SENT));
  const statuses = Object.entries(route.responses).flatMap(([status, { description, content }]) => [
    element("dt", {}, element("code", {}, status), " ", element("span", { className: "hint" }, ...kind(content[JSON_TYPE].schema))),
    element("dd", {}, description),
  ]);
  const part = (heading, ...content) => [element("h3", {}, heading), ...content];
  return [
    element("h2", { id: route.operationId }, title),
    element("p", {}, ...prose(route.description)),
    ...part("Example", element("pre", {}, curl(path, body?.examples[0])), element("pre", {}, pretty(reply.examples[0]))),
    ...(body ? part("Body", ...fields(body, SENT)) : []),
    ...(query.length ? part("Query", element("dl", {}, ...query)) : []),
    ...part("Replies", element("dl", {}, ...statuses)),
  ];
}

function layOut({ paths, components: { schemas } }) {
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, route]) => ({ title: `${method.toUpperCase()} ${path}`, path, route })));
  const links = [...routes.map(({ title, route }) => [title, route.operationId]), ["The shapes of replies", "shapes"]];
  const items = links.map(([title, id]) => element("li", {}, element("a", { href: `#${id}` }, title)));
  main.append(element("nav", { ariaLabel: "Contents" }, element("ul", {}, ...items)));
  main.append(...routes.flatMap((route) => routeSection(route, schemas)), element("h2", { id: "shapes" }, "The shapes of replies"));

  // Each shape that is linked to, and those that it links to in turn.
  for (let link; (link = [...main.querySelectorAll("dt a")].find((a) => !document.getElementById(a.text))); ) {
    main.append(element("h3", { id: link.text }, link.text), ...fields(schemas[link.text], RECEIVED));
  }
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
}

request("openapi.json").then(layOut, (error) => main.append(element("p", { className: "error" }, error.message)));
