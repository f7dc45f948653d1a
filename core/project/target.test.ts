import { expect, test } from "vitest";
import { outsideFiles } from "./outside-files.ts";
import { readSettings } from "./settings.ts";
import { Targets } from "./target.ts";

const filesOf = (files) => new Map(Object.entries(files));

function versionOf(files, path = "dags/d.py", installed = undefined) {
  const { major, minor } = new Targets(filesOf(files)).of(path, installed);
  return `${major}.${minor}`;
}

test.each([
  ["requirements.txt", "apache-airflow==2.10.5", "2.10"],
  ["requirements.txt", "\uFEFFpandas\r\napache-airflow[celery, s3] ~= 2.7.3\r\n", "2.7"],
  ["requirements.txt", "apache-airflow>=2.7,<3", "2.11"],
  ["requirements.txt", "apache-airflow>=2.7, <2.10.0", "2.9"],
  ["requirements.txt", "apache-airflow>=2.7", "3.4"],
  ["requirements.txt", "# apache-airflow==2.1.0\napache-airflow-providers-http==2.1.0", "3.4"],
  ["pyproject.toml", 'dependencies = ["apache-airflow (==3.1.8)"]', "3.1"],
  ["pyproject.toml", 'apache-airflow = "2.8.1"', "2.8"],
  ["pyproject.toml", 'apache-airflow = { extras = ["s3"], version = "^2.9" }', "2.9"],
  [
    "requirements.txt",
    '--constraint "https://example.com/apache/airflow/constraints-2.10.3/constraints-3.11.txt"',
    "2.10",
  ],
  ["uv.lock", '[[package]]\r\nname = "apache-airflow"\r\nversion = "2.9.3"', "2.9"],
  [
    "poetry.lock",
    'apache-airflow = ">=2.4,<3"\n[[package]]\nname = "apache-airflow"\nversion = "2.8.4"',
    "2.8",
  ],
  ["setup.py", 'setup(install_requires=["apache-airflow==2.7.1"])', "2.7"],
  ["Dockerfile", "FROM apache/airflow:slim-2.10.1-python3.11", "2.10"],
  ["Dockerfile", "ARG AIRFLOW_VERSION=2.6.3\nFROM apache/airflow:$AIRFLOW_VERSION", "2.6"],
  ["Dockerfile", "FROM quay.io/astronomer/astro-runtime:11.3.0", "2.9"],
  ["Dockerfile", "FROM astrocrpublic.azurecr.io/runtime:3.1-5", "3.1"],
  ["docker-compose.yaml", "# Default: apache/airflow:2.1.0\nimage: apache/airflow:3.0.3", "3.0"],
])("%s with %j makes the target %s", (name, text, version) => {
  expect(versionOf({ [name]: text })).toBe(version);
});

test("the setting goes before the user's Python, and that before the nearest pin", () => {
  const pins = { "requirements.txt": "apache-airflow==2.5.0", "new/Dockerfile": "FROM apache/airflow:3.0.1" };
  expect(versionOf(pins, "new/dags/d.py")).toBe("3.0");
  expect(versionOf(pins, "old/d.py")).toBe("2.5");
  expect(versionOf(pins, "old/d.py", "3.1.8")).toBe("3.1");
  expect(versionOf({ ...pins, "dagwright.json": '{"airflow": "2.10"}' }, "old/d.py", "3.1.8")).toBe("2.10");
});

test("a page learns the pin above its folder, and not the file that holds it", () => {
  const disk = filesOf({
    "d.py": "",
    ".dagwright-place": "dags",
    "../compose.yaml": "image: apache/airflow:2.9.0",
  });
  const sent = outsideFiles({ get: (path) => disk.get(path), keys: () => ["d.py"] });
  expect(sent.has("../compose.yaml")).toBe(false);
  expect(versionOf(Object.fromEntries(sent), "d.py")).toBe("2.9");
});

test.each([
  ['{\n"airflow": 2.10\n}', 2, /in quotes/],
  ['\uFEFF{\r\n\r\n"airflow": "1.10"}', 3, /Airflow 2 or 3/],
  ['{\n"airfow": "3"}', 2, /Did you mean "airflow"/],
  ['{"importPaths": "src"}', 1, /a list of folders/],
  ['{"importPaths": ["src",\n"../other"]}', 2, /inside it/],
  ["[]", 1, /an object/],
  ['{\n"airflow" "3"}', 2, /not JSON/],
])("the settings %j have an error on line %i", (text, line, message) => {
  expect(readSettings(filesOf({ "dagwright.json": text })).problems).toMatchObject([
    { severity: "error", file: "dagwright.json", line, message: expect.stringMatching(message) },
  ]);
});
