// Where a text gives a secret its value: by the name before it, or by its own shape.

export interface Stretch {
  start: number;
  end: number;
}

/** What stands in a secret's place, as in Airflow's logs. */
export const MASK = "***";

/** What stands for a secret URL in a recording, where `fetch` would refuse the mask. */
export const maskedUrl = (number: number): string => `https://secret-${number}.invalid`;
export const isMaskedUrl = (text: string): boolean => /^https:\/\/secret-\d+\.invalid\/?$/.test(text);

/** It covers the names whose values Airflow masks. */
const SECRET_WORDS =
  /pass(?:word|wd|phrase)|secret(?!ar)|token(?!s|i[sz])|credential|authorization|(?:api|private|access|account|signing|encryption|fernet|ssh|license)_?key|keyfile|service_?account|webhook|connection_string|(?:^|_)(?:pass|pwd|pw|auth|dsn|pat|sig|signature|cookie)(?:_|$)|_key$/;

/** These say where a secret is kept, or are keys of data. */
const PLAIN_NAMES =
  /_(?:conn_id|name|path|type|backend)$|(?:^|_)(?:primary|foreign|unique|sort|partition|bucket|s3|object|xcom|cache|checkpoint)_key$/;

export function isSecretName(name: string): boolean {
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[^a-z\d]+/gi, "_")
    .toLowerCase();
  return words.startsWith("airflow_conn_") || (SECRET_WORDS.test(words) && !PLAIN_NAMES.test(words));
}

/** The first group of each is the secret. */
const SHAPES = [
  /:\/\/[^\s/:@"']{0,200}:(?!\d+[/?])([^\s"]{1,200})@/dg,
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY[\s\S]*?(?:-----END [A-Z ]{0,30}-----|$))/dg,
  /\bBearer ([\w.~+/=-]{8,})/dg,
  /\b(A[KS]IA[A-Z\d]{16}|AIza[\w-]{35}|(?:gh[pousr]_|github_pat_|glpat-|sk[-_])[\w-]{20,}|xox[abps]-[\w-]{10,}|eyJ[\w-]{10,400}\.eyJ[\w.-]+)/dg,
  /(?:hooks\.slack\.com\/services|discord\.com\/api\/webhooks)\/([\w/-]+)/dg,
  /(?:\bPASSWORD|\bIDENTIFIED BY) '([^'\n]{1,200})'/dgi,
  /--(?:[a-z]+-)?(?:password|token|api-key) +["']?([^\s"'-][^\s"']*)/dg,
  /<(?:password|secret|token|api_?key)>([^<]{1,2000})</dgi,
];

/** A name, then `:` or `=`. Its quotes may be escaped, as in JSON inside a string, or encoded, as in a URI. */
const NAMING =
  /(?:%22|(?<![\w%-]))([\w-]{1,80})(?:\\{0,15}["']|%22)?(?:: ?(?:string|str)(?= ?=))?[ \t]{0,40}(:(?!\/\/)|=(?![=>])|%3A)(?:[ \t+]|%20){0,40}(\\{0,15}["'`]|%22)?/g;
const BARE_VALUE = { "=": /[^\s&;"'`]*/y, other: /[^\r\n]*/y };
const STRING = /"[^"\n]*"|'[^'\n]*'|`[^`]*`/g;

/** Nothing, a switch, or a hole that something else fills. */
const NO_VALUE =
  /^(?:(?:Bearer |Basic )?(?:\$?\{|\$\(|%\(|(?:\$[A-Z_]+|%s|\*{3})$)|(?:null|None|[Tt]rue|[Ff]alse|\[)?[\s,}]*$)/;

function endOfValue(text: string, start: number, sign: string, quote: string | undefined): number {
  if (quote === undefined) {
    const bare = BARE_VALUE[sign === "=" ? sign : "other"];
    bare.lastIndex = start;
    return start + bare.exec(text)![0].length;
  }
  let end = text.indexOf(quote, start);
  while (end > start && text[end - 1] === "\\") end = text.indexOf(quote, end + 1);
  return end < 0 ? text.length : end;
}

function namedValues(text: string, counts: (sign: string, quote?: string) => boolean): Stretch[] {
  const found: Stretch[] = [];
  for (const { 0: naming, 1: name, 2: sign, 3: quote, index } of text.matchAll(NAMING)) {
    const start = index + naming.length;
    if (start < (found.at(-1)?.end ?? 0) || !counts(sign!, quote) || !isSecretName(name!)) continue;
    // What a secret's name opens is looked at name by name.
    if (quote === undefined && text[start] === "{") continue;
    found.push({ start, end: endOfValue(text, start, sign!, quote) });
  }
  return found;
}

/** In code, only a string can be a secret, or hold one as `password=…`. */
function namedValuesInCode(text: string): Stretch[] {
  const inStrings = [...text.matchAll(STRING)].flatMap(({ 0: string, index }) =>
    namedValues(string, (sign, quote) => sign === "=" && quote === undefined).map(({ start, end }) => ({
      start: index + start,
      end: index + end,
    })),
  );
  return [...namedValues(text, (_, quote) => quote !== undefined), ...inStrings];
}

/** `names` is for a text in which a name tells nothing, such as a list of packages. */
export type Reading = "data" | "code" | "names";

/** In the text's order. They may overlap. `known` are values that are secret wherever they stand. */
export function secretsInText(text: string, known: Iterable<string>, reading: Reading = "data"): Stretch[] {
  const named = {
    data: () => namedValues(text, () => true),
    code: () => namedValuesInCode(text),
    names: () => [],
  };
  const found: Stretch[] = named[reading]();
  for (const shape of SHAPES)
    for (const { indices } of text.matchAll(shape))
      found.push({ start: indices![1]![0], end: indices![1]![1] });
  for (const value of known)
    for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length))
      found.push({ start: at, end: at + value.length });
  return found
    .filter(
      ({ start, end }) => !NO_VALUE.test(text.slice(start, end)) && !isMaskedUrl(text.slice(start, end)),
    )
    .sort((a, b) => a.start - b.start);
}

/** Stretches that overlap are replaced as one. */
export function replaceStretches(text: string, stretches: Stretch[], insert: string): string {
  let [result, at] = ["", 0];
  for (const { start, end } of stretches.toSorted((a, b) => a.start - b.start)) {
    if (start >= at) result += text.slice(at, start) + insert;
    at = Math.max(at, end);
  }
  return result + text.slice(at);
}
