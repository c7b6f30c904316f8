"""Multiplies the verbs, moods and slots of `frames.toml` into rules, so that any verb is read in any mood."""

from collections.abc import Iterator, Mapping
from typing import Any


def framed_rules(frames: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """A rule for each verb of each mood, slot by slot, so that a named target wins over an unspoken one."""
    for slot in frames["slots"]:
        for mood in frames["moods"]:
            for verb in map(frames["verbs"].get, mood["verbs"]):
                pieces = {"verb": verb["word"], "case": verb.get("case", ""), "mood": mood["pattern"]}
                pattern = slot["pattern"]
                for name, piece in pieces.items():
                    pattern = pattern.replace(f"{{{name}}}", f"(?:{piece})")
                is_power = verb.get("power", False) and mood["means"] != "call"
                yield {
                    "means": mood["means"],
                    "about": verb["action"],
                    "whose": "claimed" if is_power else "",
                    "tacit": mood.get("tacit", False),
                    "carries": slot.get("carries", False),
                    "needs": verb["word"],
                    "also_needs": mood["needs"],
                    "patterns": [pattern],
                }
