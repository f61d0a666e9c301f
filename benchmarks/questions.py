"""Follow-up questions against people's rewritings, and what a turn costs.

.venv/bin/python benchmarks/questions.py data/questions/canard-dev.jsonl.gz [--model accurate]

Restoration F1 compares the content words that each rewriting adds. "Kept" is the share left alone
of the questions to which people added none.
"""

import argparse
import re
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import kcoref
from kcoref.io.json_lines import json_objects

PRONOUNS = {
    "he",
    "him",
    "his",
    "she",
    "her",
    "hers",
    "it",
    "its",
    "they",
    "them",
    "their",
    "theirs",
}
EMPTY = PRONOUNS | {"a", "an", "the", "this", "that", "and", "or", "s", "is", "are", "was", "were"}
EMPTY |= {"of", "in", "on", "at", "to", "for", "from", "with", "by", "about"}
EMPTY |= {"do", "does", "did", "has", "have"}

Turn = tuple[list[dict[str, str]], set[str]]  # messages, and the words that the last should gain


def content(text: str) -> set[str]:
    return {
        word.removesuffix("s") for word in re.findall(r"\w+", text.lower()) if word not in EMPTY
    }


def turns(path: Path) -> Iterator[Turn]:
    """Of CANARD, CAsT, or model_labelled/conversations.jsonl."""
    for _, line in json_objects(path):
        if "messages" in line:
            for end, message in enumerate(line["messages"], 1):
                if "adds" in message:
                    wanted = content(message["adds"]) - content(message["content"])
                    yield line["messages"][:end], wanted
            continue
        said = [("user", text) for text in line["history"]]
        if line["id"].startswith("C_"):  # two titles, then questions and answers
            answers = enumerate(line["history"][2:])
            said = [("system", ": ".join(line["history"][:2]))]
            said += [("assistant" if place % 2 else "user", text) for place, text in answers]
        messages = [
            {"role": role, "content": text} for role, text in (*said, ("user", line["turn"]))
        ]
        yield messages, content(line["rewrite"]) - content(line["turn"])


def figures(asked: list[Turn], rewritten: list[str]) -> str:
    counts = Counter[Any]()
    for (messages, wanted), text in zip(asked, rewritten, strict=True):
        question = messages[-1]["content"]
        added = content(text) - content(question)
        has_pronoun = not PRONOUNS.isdisjoint(re.findall(r"\w+", question.lower()))
        for group in ("pronoun questions", "all")[not has_pronoun :]:
            counts[group] += 2 * len(added & wanted)
            counts[group, "of"] += len(added) + len(wanted)
        counts["kept"] += not wanted and not added
        counts["kept", "of"] += not wanted
    groups = "pronoun questions", "all", "kept"
    return ", ".join(f"{g} {100 * counts[g] / max(1, counts[g, 'of']):.1f}" for g in groups)


def cost(resolver: Any, records: list[dict[str, Any]]) -> float:
    """The CPU time of a rewritten turn, over that of resolving its text."""
    seconds = Counter[str]()
    for record in records:
        start = time.process_time()
        result = resolver.resolve(record)
        result.rewrite()
        middle = time.process_time()
        resolver.resolve(result.text)
        seconds.update(turn=middle - start, text=time.process_time() - middle)
    return seconds["turn"] / seconds["text"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--model")
    arguments = parser.parse_args()
    resolver, asked = kcoref.load(arguments.model), list(turns(arguments.questions))
    records = [{"messages": messages} for messages, _ in asked]
    print(figures(asked, [result.rewrite().text for result in resolver.resolve_many(records)]))
    if long := [record for record in records if len(record["messages"]) == 10][:50]:
        print(f"A turn of ten messages costs {cost(resolver, long):.2f} times what its text does.")


if __name__ == "__main__":
    main()
