"""Prints a speech recogniser's word accuracy on the recordings of stories."""

import argparse
import csv
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import jiwer
from whisper_normalizer.basic import BasicTextNormalizer  # type: ignore[import-untyped]
from whisper_normalizer.english import EnglishTextNormalizer  # type: ignore[import-untyped]

from recogniser import Recogniser

MIN_WORD_ACCURACY = 0.85
MAX_REPORTED_LINES = 15


@dataclass
class LineResult:
    speaker: str
    reference: str
    hypothesis: str
    word_count: int
    error_count: int


def list_recorded_lines(story: Path, language: str) -> list[dict[str, str]]:
    if not story.is_dir():
        sys.exit(f"error: {story} is not a story directory")
    command = [os.environ["PICNIC"], "voice", "--list", "--language", language, str(story.resolve())]
    listing = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=False)
    if listing.returncode:
        sys.exit(1)
    rows = list(csv.DictReader(listing.stdout.splitlines(keepends=True)))
    if missing_count := sum(row["status"] == "missing" for row in rows):
        print(f"warning: {story} has {missing_count} lines without a recording", file=sys.stderr)
    return [row for row in rows if row["playing"] and row["status"] not in ("missing", "untranslated")]


def compute_word_accuracy(lines: list[LineResult]) -> float:
    """Returns 1 minus the word error rate of `lines`, so insertions also reduce it."""
    return 1 - sum(line.error_count for line in lines) / max(sum(line.word_count for line in lines), 1)


def print_report(lines: list[LineResult]) -> None:
    groups: dict[str, list[LineResult]] = {}
    for line in lines:
        groups.setdefault(line.speaker, []).append(line)
    print(f"{'speaker':24} lines  words   right")
    for name, group in [*groups.items(), ("overall", lines)]:
        word_count = sum(line.word_count for line in group)
        print(f"{name:24} {len(group):5} {word_count:6} {100 * compute_word_accuracy(group):5.1f} %")
    print()
    for line in sorted(lines, key=lambda line: -line.error_count)[:MAX_REPORTED_LINES]:
        if line.error_count:
            print(f"{line.error_count} wrong, {line.speaker}: {line.reference} -> {line.hypothesis}")


def main() -> None:
    parser = argparse.ArgumentParser("scripts/hear", description=__doc__)
    parser.add_argument("stories", nargs="+", type=Path, metavar="STORY")
    parser.add_argument("--model", default="openai/whisper-base")
    parser.add_argument("--language", default="en", help="the language of the story, or of a translation")
    parser.add_argument("--every", type=int, default=1, help="transcribe every Nth line")
    arguments = parser.parse_args()
    rows = [(story, row) for story in arguments.stories for row in list_recorded_lines(story, arguments.language)]
    rows = rows[:: max(arguments.every, 1)]
    if not rows:
        sys.exit("error: the stories have no recordings; run `picnic voice` first")
    recogniser = Recogniser(arguments.model, Path(os.environ["PICNIC_CACHE"], "whisper"))
    normalise = EnglishTextNormalizer() if arguments.language == "en" else BasicTextNormalizer(remove_diacritics=True)
    lines = []
    for line_number, (story, row) in enumerate(rows, 1):
        hypothesis = recogniser.transcribe(story / row["playing"], arguments.language)
        print(f"[{line_number}/{len(rows)}] {hypothesis}", file=sys.stderr)
        reference = normalise(row["words"].replace("’", "'"))
        alignment = jiwer.process_words(reference, normalise(hypothesis))
        error_count = alignment.substitutions + alignment.deletions + alignment.insertions
        speaker = f"{story.resolve().name}/{row['speaker']}"
        lines.append(LineResult(speaker, row["words"], hypothesis, len(reference.split()), error_count))
    print_report(lines)
    if compute_word_accuracy(lines) < MIN_WORD_ACCURACY:
        sys.exit(f"error: word accuracy is below the target of {100 * MIN_WORD_ACCURACY:.0f} %")


if __name__ == "__main__":
    main()
