"""How often *he* or *she* goes to the one of two people whose first name has that gender.

.venv/bin/python benchmarks/name_gender.py [--model accurate]

Corpora seldom test this, since their contexts mostly agree with the names.
"""

import argparse
from collections.abc import Iterator
from random import Random

import kcoref

# Of many languages, and whether or not the lexicon has them.
NAMES = {
    "she": "Priya Amara Ingrid Yuki Fatima Ngozi Svetlana Mei Leila Anjali Zofia Chiara Aoife "
    "Keisha Noor Marisol Halima Sunita Oksana Thandi Anna Grace Mary Laura",
    "he": "Ravi Kofi Henrik Kenji Tariq Emeka Dmitri Arjun Omar Mateo Piotr Luca Cormac Jamal "
    "Farid Joaquin Idris Sanjay Taras Sipho Ivan Peter John Mark",
}
FRAMES = (
    "{0} phoned {1} on Friday. {Pronoun} sounded tired.",
    "{0} works with {1}. {Pronoun} started last spring.",
    "{0} sat next to {1} at dinner, and {pronoun} ordered the fish.",
    "{0} wrote to {1}. Later {pronoun} went for a walk.",
)
PAIRS = 25


def questions() -> Iterator[tuple[str, str]]:
    """Each text with its answer. Word order alone gets half of them right."""
    chance = Random(0)
    for frame in FRAMES * PAIRS:
        people = {pronoun: chance.choice(names.split()) for pronoun, names in NAMES.items()}
        for pronoun, name in people.items():
            for order in (people.values(), reversed(people.values())):
                yield frame.format(*order, pronoun=pronoun, Pronoun=pronoun.title()), name


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    texts, names = zip(*questions(), strict=True)
    results = kcoref.load(parser.parse_args().model).resolve_many(texts)
    answers = ([found.text for found in result.pronouns[0].antecedents] for result in results)
    right = sum(answer == [name] for answer, name in zip(answers, names, strict=True))
    print(f"{right / len(texts):.1%} of {len(texts)} are right")


if __name__ == "__main__":
    main()
