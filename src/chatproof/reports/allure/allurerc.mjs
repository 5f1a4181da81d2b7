// The configuration of Allure 3. A gate's filters and rules are functions, so JSON cannot hold it all.
import { readFileSync } from "node:fs";

// Allure 3.18 runs on Node.js 20, but its gate calls this method of Node.js 22.
Object.getPrototypeOf(Object.getPrototypeOf([].values())).toArray ??= function () {
  return [...this];
};

const { gate, ...config } = JSON.parse(readFileSync(new URL("settings.json", import.meta.url), "utf8"));
const excused = new Set(gate?.excused);

const stopsTheRelease = ({ status, labels }) =>
  ["failed", "broken"].includes(status) && !labels.some(({ name, value }) => name === "nodeid" && excused.has(value));

// The built-in rules would disagree with the verdict: maxFailures counts known issues, and passes a run that was stopped.
const ship = {
  rule: "ship",
  message: () => gate.sentence,
  successMessage: () => gate.sentence,
  validate: async ({ trs }) => ({
    success: gate.ship,
    actual: gate.ship,
    testResults: trs.filter(stopsTheRelease).map(({ id }) => id),
  }),
};

export default gate ? { ...config, qualityGate: { use: [ship], rules: [{ ship: true }] } } : config;
