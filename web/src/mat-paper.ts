// The paper sizes of the PDFs.

export type PaperSize = "a4" | "letter";

/** The regions whose `paperSize` is US-Letter in the Unicode CLDR, which `Intl` does not expose. */
const LETTER_REGIONS = "BZ CA CL CO CR GT MX NI PA PH PR SV US VE".split(" ");

/** Returns both sizes, with the usual one for the BCP 47 tag `language` first. */
export function listPaperSizes(language: string): PaperSize[] {
  const region = /-([a-z]{2})\b/i.exec(language)?.[1]?.toUpperCase() ?? "";
  return LETTER_REGIONS.includes(region) ? ["letter", "a4"] : ["a4", "letter"];
}
