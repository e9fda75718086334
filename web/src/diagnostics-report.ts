// Collects the diagnostics that a parent can pass on. They hold nothing personal.

export type Facts = Record<string, string | number | boolean>;
/** A section title, and the function that returns facts for that section. */
export type DiagnosticsProvider = [title: string, getFacts: () => Facts | Promise<Facts>];
/** Each section's facts by title. */
export type DiagnosticsReport = Map<string, [name: string, value: string][]>;

/** A URL can hold a family's own host name or a pairing code. */
const URL_PATTERN = /\b[a-z]+:\/\/\S+/gi;
/** The parts of a fatal error that cannot quote a story, a file name or a child's name. */
const ERROR_PATTERNS = [
  /^(Compile|Link|Runtime|Range)Error: .*|^\w*Error\b/,
  /([\w.-]+\/){0,3}\w+\.rs:\d+/,
  /Failed to fetch|Load failed|NetworkError|\bstatus \d{3}\b/,
  /WebGL context was lost|graphics device failed|out of memory/i,
];

/** Returns the kind and the source location of the fatal error `cause`, without its free text. */
export function summariseError(cause: string): string {
  const parts = ERROR_PATTERNS.flatMap((pattern) => pattern.exec(cause)?.[0] ?? []);
  return parts.join(", ") || "other";
}

/** Providers with one title share a section. One that fails does not affect the others. */
export async function collectReport(providers: DiagnosticsProvider[]): Promise<DiagnosticsReport> {
  const report: DiagnosticsReport = new Map();
  for (const [title, getFacts] of providers) {
    let facts: Facts;
    try {
      facts = await getFacts();
    } catch (error) {
      facts = { unavailable: summariseError(String(error)) };
    }
    for (const [name, value] of Object.entries(facts)) {
      const text = typeof value === "boolean" ? (value ? "yes" : "no") : String(value);
      report.set(title, [...(report.get(title) ?? []), [name, text.replace(URL_PATTERN, "URL")]]);
    }
  }
  return report;
}

export function formatReport(report: DiagnosticsReport): string {
  const sections = [...report].map(
    ([title, facts]) =>
      `${title}\n${facts.map(([name, value]) => `  ${name}: ${value}\n`).join("")}`,
  );
  return sections.join("\n");
}
